# GDAL's own package file leaves out some of what its static library needs.
add_library(GDAL::GDAL INTERFACE IMPORTED)
target_include_directories(GDAL::GDAL INTERFACE ${CMAKE_FIND_ROOT_PATH}/include)
target_link_directories(GDAL::GDAL INTERFACE ${CMAKE_FIND_ROOT_PATH}/lib)
target_link_libraries(GDAL::GDAL INTERFACE gdal proj sqlite3 netcdf hdf5_hl hdf5 expat webp sharpyuv openjp2 deflate zstd z
  "$<$<PLATFORM_ID:Windows>:ws2_32;psapi;shlwapi;wbemuuid>")
