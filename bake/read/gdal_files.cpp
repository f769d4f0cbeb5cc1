#include "bake/read/gdal_files.hpp"

#include <cpl_conv.h>
#include <cpl_vsi_virtual.h>

#include <string>

#include "bake/base/any_case.hpp"
#include "bake/base/error.hpp"
#include "bake/base/folder_claim.hpp"
#include "bake/base/witness.hpp"
#include "bake/base/wording.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// Stands before GDAL's handler of ordinary files.
class WitnessedFiles : public VSIFilesystemHandler {
 public:
  using Handle = decltype(std::declval<VSIFilesystemHandler>().Open("", "", false, nullptr));  // differs by version

  WitnessedFiles() {
    if (const char* sample = CPLFindFile("gdal", "gdalvrt.xsd")) own_data_ = to_path(sample).parent_path();
  }

  Handle Open(const char* name, const char* access, bool tell, CSLConstList options) override {
    return files_.Open(access[0] == 'r' ? find(name).c_str() : name, access, tell, options);
  }
  int Stat(const char* name, VSIStatBufL* status, int flags) override {
    return files_.Stat(find(name).c_str(), status, flags);
  }
  char** ReadDirEx(const char* name, int most) override {
    consult(to_path(name) / "");
    return files_.ReadDirEx(name, most);
  }
  int Unlink(const char* name) override { return files_.Unlink(name); }

 private:
  [[nodiscard]] std::string find(const char* name) const {
    const fs::path file = to_path(name);
    if (!file.has_filename() || FolderClaim::is_temporary(file)) return name;
    if (!own_data_.empty() && file.parent_path() == own_data_) return name;
    // SQLite opens its journal without GDAL, and unsaved edits are there.
    if (is_among(lower_case(to_utf8(file.extension())), ".gpkg .sqlite .db .mbtiles"))
      consult(fs::path(file) += "-wal");
    return to_utf8(consult(in_any_case(consult(file))));
  }

  VSIFilesystemHandler& files_ = *VSIFileManager::GetHandler("");
  fs::path own_data_;
};

}  // namespace

void witness_gdal_files() {
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");  // else it looks in a listing of its own, unseen
  VSIFileManager::InstallHandler("", new WitnessedFiles);      // GDAL owns it
}

}  // namespace flowbake
