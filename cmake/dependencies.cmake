find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # whose core.h has fmt::format only on request
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
# OpenVDB installs a find module, not a package file; vcpkg and the superbuild supply one.
find_package(OpenVDB CONFIG QUIET)
if(NOT OpenVDB_FOUND)
  find_path(OPENVDB_MODULE_DIR FindOpenVDB.cmake REQUIRED
            PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
            PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB lib/cmake/OpenVDB lib64/cmake/OpenVDB)
  list(APPEND CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
  find_package(OpenVDB REQUIRED)
  list(REMOVE_ITEM CMAKE_MODULE_PATH ${OPENVDB_MODULE_DIR})
endif()
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
# Debian describes cpp-httplib to pkg-config, and others to CMake.
find_package(httplib QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
add_library(stb INTERFACE)
target_include_directories(stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})
# The previews' lettering. The file holds its own licence, which thus goes with every copy of the program.
find_file(FONT_FILE DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu fonts REQUIRED)

set(bake_libraries
  CLI11::CLI11
  fmt::fmt
  GDAL::GDAL
  httplib::httplib
  meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json
  OpenEXR::OpenEXR
  PkgConfig::deflate
  PkgConfig::xxhash
  stb
)

# Links a library that a build can do without, and compiles the SOURCES that use it with DEFINITIONS.
function(add_optional_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "HEADER;LIBRARY;WITHOUT" "SOURCES;DEFINITIONS")
  find_path(${name}_INCLUDE_DIR ${_HEADER})
  find_library(${name}_LIBRARY ${_LIBRARY})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(STATUS "${_HEADER} or the library ${_LIBRARY} is missing: this build will not ${_WITHOUT}")
    return()
  endif()
  add_library(with_${name} INTERFACE)
  target_include_directories(with_${name} SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(with_${name} INTERFACE ${${name}_LIBRARY})
  set_source_files_properties(${_SOURCES} PROPERTIES COMPILE_DEFINITIONS "${_DEFINITIONS}")
  set(bake_libraries ${bake_libraries} with_${name} PARENT_SCOPE)
endfunction()

add_optional_library(SVGPP HEADER svgpp/svgpp.hpp LIBRARY pugixml WITHOUT "read SVG"
  SOURCES bake/read/vector/svg_grammar.cpp bake/read/vector/svg_vectors.cpp DEFINITIONS FLOWBAKE_SVG)
set(astc_sources bake/read/texture/gpu_texels.cpp bake/write/textures/astc.cpp)
add_optional_library(ASTCENC HEADER astcenc.h LIBRARY astcenc WITHOUT "read or write ASTC"
  SOURCES ${astc_sources} DEFINITIONS FLOWBAKE_ASTC)
# The header gives the functions of the shared library C linkage only if told so.
if(ASTCENC_LIBRARY MATCHES "\\.(so|dylib)$")
  set_property(SOURCE ${astc_sources} APPEND PROPERTY COMPILE_DEFINITIONS ASTCENC_DYNAMIC_LIBRARY)
endif()
add_optional_library(TINYGLTF HEADER tiny_gltf.h LIBRARY tinygltf WITHOUT "read glTF or write GLB"
  SOURCES bake/read/vector/gltf_vectors.cpp bake/write/glb.cpp DEFINITIONS FLOWBAKE_GLTF)
