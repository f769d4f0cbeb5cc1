#include "bake/read/offline.hpp"

#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <gdal_priv.h>

#include <atomic>
#include <cctype>
#include <utility>
#include <vector>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

/// Drivers of files. Those of web services and databases are left out, as are those whose libraries open URLs
/// themselves, and any that a later GDAL adds.
constexpr std::string_view kLocalDrivers =
    "|AAIGrid|ACE2|AIG|BAG|BIGGIF|BLX|BMP|BT|BYN|COG|DDS|DTED|EHdr|ENVI|ERS|EXR|GenBin|GIF|GRASSASCIIGrid|GRIB|GS7BG"
    "|GSAG|GSBG|GTI|GTiff|GTX|GXF|HDF4|HDF4Image|HDF5|HDF5Image|HF2|HFA|ILWIS|ISG|ISIS2|ISIS3|JDEM|JP2OpenJPEG|JPEG"
    "|JPEGXL|KRO|LAN|Leveller|MBTiles|MEM|MRF|netCDF|NITF|NWT_GRD|PAux|PCIDSK|PCRaster|PDS|PDS4|PNG|PNM|RMF|RRASTER"
    "|RST|S102|S111|SAGA|SDTS|SGI|SIGDEM|SRTMHGT|Terragen|TGA|USGSDEM|VICAR|VRT|WEBP|XYZ|Zarr|ZMap"
    "|CAD|CSV|DGN|DXF|ESRI Shapefile|ESRIJSON|FlatGeobuf|GeoJSON|GeoJSONSeq|GeoRSS|GML|GPKG|GPX|JML|JSONFG|KML|LIBKML"
    "|MapInfo File|Memory|MVT|ODS|OGR_GMT|OGR_VRT|OpenFileGDB|OSM|S57|Selafin|SQLite|TopoJSON|WAsP|XLSX|";

/// These read through other file systems, and so meet the guard if a URL is inside.
constexpr std::string_view kLocalFileSystems =
    "|/vsi7z/|/vsicached?|/vsigzip/|/vsimem/|/vsirar/|/vsisparse/|/vsisubfile/|/vsitar/|/vsizip/|";

bool lists(std::string_view list, std::string_view name) {
  return list.find(fmt::format("|{}|", name)) != std::string_view::npos;
}

/// What was taken out of GDAL. It is never freed, because GDAL points into it until the process ends.
struct SetAside {
  std::vector<GDALDriver*> drivers;
  std::vector<const void*> file_systems;
  CPLStringList prefixes;
};

SetAside& set_aside() {
  static auto* const parts = new SetAside;
  return *parts;
}

std::atomic<bool> network_allowed = false;
thread_local std::string refusal;

void refuse(const std::string& cause) {
  if (refusal.empty()) refusal = cause;
  CPLError(CE_Failure, CPLE_AppDefined, "%s", cause.c_str());  // which also ends GDAL's search for a driver
}

/// Less its query, which often holds a key.
void refuse_address(const std::string& address) {
  refuse(
      fmt::format("it refers to {}, which is on the network", address.substr(0, address.find('?', address.find(':')))));
}

void close_file_systems() {
  SetAside& parts = set_aside();
  parts.prefixes.Assign(VSIGetFileSystemsPrefixes());
  parts.prefixes.AddString("/vsicurl?");  // GDAL leaves it out of the list
  for (int i = 0; i < parts.prefixes.size(); ++i) {
    char* prefix = parts.prefixes.List()[i];
    if (lists(kLocalFileSystems, prefix) || STARTS_WITH(prefix, "/vsistd")) continue;
    parts.file_systems.push_back(VSIFileManager::GetHandler(prefix));
    VSIFilesystemPluginCallbacksStruct* callbacks = VSIAllocFilesystemPluginCallbacksStruct();
    callbacks->pUserData = prefix;
    callbacks->open = [](void* start, const char* name, const char* /*access*/) -> void* {
      refuse_address(static_cast<const char*>(start) + std::string(name));
      return nullptr;
    };
    callbacks->stat = [](void* start, const char* name, VSIStatBufL* /*status*/, int /*flags*/) {
      refuse_address(static_cast<const char*>(start) + std::string(name));
      return -1;
    };
    VSIInstallPluginHandler(prefix, callbacks);
    VSIFreeFilesystemPluginCallbacksStruct(callbacks);
  }
}

CPLHTTPResult* refuse_fetch(const char* url, CSLConstList options, GDALProgressFunc /*progress*/, void* /*its_data*/,
                            CPLHTTPFetchWriteFunc /*write*/, void* /*its_data*/, void* /*our_data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  if (CSLFetchNameValue(options, "CLOSE_PERSISTENT") != nullptr) return result;
  refuse_address(url);
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("the network is not allowed");
  return result;
}

/// The NetCDF library fetches a URL by itself. HDF5:"file"://grid and vrt://file are no URLs.
GDALDataset* refuse_url(GDALOpenInfo* file) {
  const std::string name = file->pszFilename;
  for (size_t at = name.find("://", 1); at != std::string::npos; at = name.find("://", at + 1)) {
    const std::string_view before = std::string_view(name).substr(0, at);
    if (std::isalnum(static_cast<unsigned char>(before.back())) != 0 && before != "vrt") refuse_address(name);
  }
  return nullptr;
}

/// Only to say why the file is not read.
GDALDataset* refuse_format(GDALOpenInfo* file) {
  for (GDALDriver* driver : set_aside().drivers) {
    if (driver->pfnIdentify == nullptr || driver->pfnIdentify(file) != GDAL_IDENTIFY_TRUE) continue;
    refuse(fmt::format("it needs GDAL's {} driver, which could reach the network", driver->GetDescription()));
    break;
  }
  return nullptr;
}

void add_gate(const char* name, GDALDataset* (*refuse_some)(GDALOpenInfo*)) {
  auto* gate = new GDALDriver;  // GDAL owns it
  gate->SetDescription(name);
  gate->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
  gate->SetMetadataItem(GDAL_DCAP_VECTOR, "YES");
  gate->pfnOpen = refuse_some;
  GDALRegisterDriver(gate);
}

/// GDAL tries its drivers in order, so the local ones go between the two gates.
void close_drivers() {
  GDALDriverManager& manager = *GetGDALDriverManager();
  std::vector<GDALDriver*> local;
  while (GDALDriver* driver = manager.GetDriver(0)) {
    (lists(kLocalDrivers, driver->GetDescription()) ? local : set_aside().drivers).push_back(driver);
    manager.DeregisterDriver(driver);
  }
  add_gate("OfflineNames", refuse_url);
  for (GDALDriver* driver : local) manager.RegisterDriver(driver);
  add_gate("OfflineFormats", refuse_format);
}

}  // namespace

void allow_network() { network_allowed = true; }

bool network_is_allowed() { return network_allowed; }

void check_offline(const std::string& file) {
  if (refusal.empty()) return;
  fail("{}: {}. Use a local copy, or pass --allow-network.", file, std::exchange(refusal, {}));
}

bool guard_network() {
  if (network_allowed) return false;
  CPLHTTPSetFetchCallback(refuse_fetch, nullptr);
  close_file_systems();
  close_drivers();
  return true;
}

void forget_refusal() { refusal.clear(); }

}  // namespace flowbake
