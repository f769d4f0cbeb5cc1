find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
# OpenVDB installs a find module, not a package file.
find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake REQUIRED
          PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB)
list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
find_package(OpenVDB REQUIRED)
list(REMOVE_ITEM CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})

set(bake_libraries
  CLI11::CLI11
  fmt::fmt
  GDAL::GDAL
  nlohmann_json::nlohmann_json
  OpenEXR::OpenEXR
  OpenVDB::openvdb
  PkgConfig::deflate
  PkgConfig::xxhash
  stb
)

find_package(pugixml QUIET)
find_path(SVGPP_INCLUDE_DIR svgpp/svgpp.hpp)
if(pugixml_FOUND AND SVGPP_INCLUDE_DIR)
  add_library(svg INTERFACE)
  target_include_directories(svg SYSTEM INTERFACE ${SVGPP_INCLUDE_DIR})
  target_link_libraries(svg INTERFACE pugixml::pugixml)
  set_source_files_properties(bake/read/svg_grammar.cpp bake/read/svg_vectors.cpp PROPERTIES COMPILE_DEFINITIONS FLOWBAKE_SVG)
  list(APPEND bake_libraries svg)
else()
  message(STATUS "svgpp or pugixml is missing: this build will not read SVG")
endif()
