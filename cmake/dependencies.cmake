find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # whose core.h has fmt::format only on request
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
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

# The shared library, whose header gives its functions C linkage only if told so.
find_path(ASTCENC_INCLUDE_DIR astcenc.h)
find_library(ASTCENC_LIBRARY astcenc)
if(ASTCENC_INCLUDE_DIR AND ASTCENC_LIBRARY)
  add_library(astc INTERFACE)
  target_include_directories(astc SYSTEM INTERFACE ${ASTCENC_INCLUDE_DIR})
  target_link_libraries(astc INTERFACE ${ASTCENC_LIBRARY})
  set_source_files_properties(bake/read/gpu_texels.cpp bake/write/formats/astc.cpp PROPERTIES
                              COMPILE_DEFINITIONS "FLOWBAKE_ASTC;ASTCENC_DYNAMIC_LIBRARY")
  list(APPEND bake_libraries astc)
else()
  message(STATUS "astcenc is missing: this build will not read or write ASTC")
endif()

find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h)
find_library(TINYGLTF_LIBRARY tinygltf)
if(TINYGLTF_INCLUDE_DIR AND TINYGLTF_LIBRARY)
  add_library(gltf INTERFACE)
  target_include_directories(gltf SYSTEM INTERFACE ${TINYGLTF_INCLUDE_DIR})
  target_link_libraries(gltf INTERFACE ${TINYGLTF_LIBRARY})
  set_source_files_properties(bake/read/gltf_vectors.cpp PROPERTIES COMPILE_DEFINITIONS FLOWBAKE_GLTF)
  list(APPEND bake_libraries gltf)
else()
  message(STATUS "tinygltf is missing: this build will not read glTF")
endif()
