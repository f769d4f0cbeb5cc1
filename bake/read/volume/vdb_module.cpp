// OpenVDB takes longer to load than a small job takes to bake, and starts threads as it does. So on Linux vdb.cpp is a
// module that is loaded on first use. The program holds its bytes, and so stays one file.
#include "bake/base/platform_process.hpp"
#include "bake/read/volume/volume_file.hpp"

#ifdef FLOWBAKE_VDB_MODULE
asm(".pushsection .rodata\n"
    "flowbake_vdb_start: .incbin \"" FLOWBAKE_VDB_MODULE
    "\"\n"
    "flowbake_vdb_end:\n"
    ".popsection");
extern "C" const char flowbake_vdb_start[], flowbake_vdb_end[];  // NOLINT(*-avoid-c-arrays)
#endif

namespace flowbake {

std::unique_ptr<VolumeFile> open_vdb(const std::filesystem::path& path) {
#ifdef FLOWBAKE_VDB_MODULE
  static auto* const open = reinterpret_cast<decltype(&flowbake_open_vdb)>(
      load_function({flowbake_vdb_start, flowbake_vdb_end}, "flowbake_open_vdb"));
#else
  auto* const open = flowbake_open_vdb;
#endif
  return std::unique_ptr<VolumeFile>(open(path));
}

}  // namespace flowbake
