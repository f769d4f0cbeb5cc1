# OpenVDB's own find module asks for Boost's libraries, which this build of it does not use.
add_library(OpenVDB::openvdb INTERFACE IMPORTED)
target_compile_definitions(OpenVDB::openvdb INTERFACE OPENVDB_STATICLIB)
target_link_libraries(OpenVDB::openvdb INTERFACE openvdb blosc lz4 zstd z TBB::tbb)
