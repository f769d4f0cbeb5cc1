#include "bake/read/gdal.hpp"

#include <cpl_conv.h>
#include <cpl_error.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"
#include "bake/read/gdal_files.hpp"
#include "bake/read/offline.hpp"

namespace flowbake {
namespace {

constexpr GIntBig kBlockCacheBytes = 64 << 20;
constexpr const char* kSideFiles = "GDAL_PAM_ENABLED";

/// A download has its own, which must not give way to those of a GIS that the environment names.
void use_bundled_data() {
  const std::filesystem::path data = program_folder() / "data";
  if (!stamp_of(data / "proj" / "proj.db")) return;
  const std::string proj = to_utf8(data / "proj");
  OSRSetPROJSearchPaths(std::array<const char*, 2>{proj.c_str(), nullptr}.data());
  CPLSetConfigOption("GDAL_DATA", to_utf8(data / "gdal").c_str());
  CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
}

/// All of GDAL's process-wide settings.
void start_gdal() {
  use_bundled_data();
  CPLSetConfigOption("GTIFF_DIRECT_IO", "YES");                 // uncompressed files bypass the block cache
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");  // else a cut JPEG reads as grey
  CPLSetConfigOption("GDAL_PNG_WHOLE_IMAGE_OPTIM", "NO");       // that path does not check that the file is whole
  CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");   // which would go beside the input
  GDALSetCacheMax64(kBlockCacheBytes);
  GDALAllRegister();
  witness_gdal_files();
  // A VRT could name MEM:::DATAPOINTER=..., which reads any address of this process.
  if (GDALDriver* memory = GetGDALDriverManager()->GetDriverByName("MEM")) memory->pfnOpen = nullptr;
  OSRSetPROJEnableNetwork(0);  // even where the network is allowed: a fetched grid would move the result
  if (!guard_network()) return;
  // GML saved from a web service names its schema there, and reads well without it.
  CPLSetConfigOption("GML_DOWNLOAD_WFS_SCHEMA", "NO");
  CPLSetConfigOption("GML_DOWNLOAD_SCHEMA", "NO");
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
}

void CPL_STDCALL keep_first_error(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  std::string& error = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  if (level < CE_Failure || !error.empty()) return;
  error = message;
  std::replace(error.begin(), error.end(), '\n', ' ');
  error.erase(error.find_last_not_of(". ") + 1);
  if (error.empty()) error = "no reason given";
}

}  // namespace

GdalScope::GdalScope(Use use) : use_(use) {
  if (use_ == Use::kWriting) CPLSetThreadLocalConfigOption(kSideFiles, "NO");
  CPLPushErrorHandlerEx(keep_first_error, &error_);
  static std::once_flag started;
  std::call_once(started, start_gdal);
  error_.clear();
  forget_refusal();
}

GdalScope::~GdalScope() {
  if (use_ == Use::kWriting) CPLSetThreadLocalConfigOption(kSideFiles, nullptr);
  CPLPopErrorHandler();
}

std::string structure_item(GDALRasterBandH band, const char* key) {
  const char* value = GDALGetMetadataItem(band, key, "IMAGE_STRUCTURE");
  GDALDatasetH dataset = GDALGetBandDataset(band);
  if (value == nullptr && dataset != nullptr) value = GDALGetMetadataItem(dataset, key, "IMAGE_STRUCTURE");
  return value != nullptr ? value : "";
}

bool has_signed_bytes(GDALRasterBandH band) {
  return GDALGetRasterDataType(band) == GDT_Byte && structure_item(band, "PIXELTYPE") == "SIGNEDBYTE";
}

void restore_signs(GDALRasterBandH band, std::span<float> values) {
  if (!has_signed_bytes(band)) return;
  for (float& value : values) value -= value >= 128 ? 256 : 0;
}

}  // namespace flowbake
