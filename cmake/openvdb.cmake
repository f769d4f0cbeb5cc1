# bake/read/volume/vdb_module.cpp says why the reader of OpenVDB is a module.
if(NOT LINUX OR FLOWBAKE_DOWNLOAD)
  target_sources(flowbake_bake PRIVATE bake/read/volume/vdb.cpp)
  target_link_libraries(flowbake_bake PUBLIC OpenVDB::openvdb)
  return()
endif()

add_library(flowbake_vdb MODULE bake/read/volume/vdb.cpp)
target_include_directories(flowbake_vdb PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(flowbake_vdb PRIVATE OpenVDB::openvdb fmt::fmt TBB::tbb)
target_link_options(flowbake_vdb PRIVATE $<$<CONFIG:Release>:-s>)
set_target_properties(flowbake_vdb PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
set(module ${PROJECT_BINARY_DIR}/flowbake_vdb.so)
set_source_files_properties(bake/read/volume/vdb_module.cpp PROPERTIES
  COMPILE_DEFINITIONS FLOWBAKE_VDB_MODULE="${module}" OBJECT_DEPENDS ${module})
# The module calls the program's own functions.
target_link_options(flowbake_bake INTERFACE LINKER:--export-dynamic-symbol=_ZN*8flowbake*)
# dpkg-shlibdeps cannot see into the module.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenvdb${OpenVDB_MAJOR_VERSION}.${OpenVDB_MINOR_VERSION})
