find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})

set(bake_libraries
  CLI11::CLI11
  fmt::fmt
  GDAL::GDAL
  nlohmann_json::nlohmann_json
  OpenEXR::OpenEXR
  PkgConfig::deflate
  stb
)
