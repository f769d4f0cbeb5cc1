# What the downloads bundle. GDAL, PROJ, OpenVDB and Highway have the versions that the tests run against.

files_of(boost b/boost1.74/libboost1.74-dev_1.74.0+ds1-21_amd64.deb
  ba14fe04d7f138f874bd3ab3a20c4fd1e9f654e271449b8f3e48d20f942dbb93 libboost1.74-dev include include)
files_of(svgpp s/svgpp/libsvgpp-dev_1.3.0+dfsg1-6_all.deb
  455c8f388fedc6df8a9a2dfe3ac995dd1cd0d44326c4f5b00a45164968e10ce0 libsvgpp-dev include include)
files_of(dejavu f/fonts-dejavu/fonts-dejavu-core_2.37-6_all.deb
  8892669e51aab4dc56682c8e39d8ddb7d70fad83c369344e1e240bf3ca22bb76 fonts-dejavu-core share share)
library(stb libs/libstb/libstb_0.0~git20220908.8b5f1f3+ds.orig.tar.xz
  6949c8ff9f86d982cff1b384f1301a731cbaf3b3fa4d1728c7b48a02386d31d8 LICENCES LICENSE
  WITH CONFIGURE_COMMAND ${CMAKE_COMMAND} -E make_directory ${prefix}/include BUILD_IN_SOURCE ON
  BUILD_COMMAND ${CMAKE_COMMAND} -E true INSTALL_COMMAND ${CMAKE_COMMAND} -E copy stb_image_write.h stb_truetype.h ${prefix}/include)

# Compression
library(zlib z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
  60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb LICENCES LICENSE
  WITH CONFIGURE_COMMAND env CC=${c_compiler} CHOST=${triple} CFLAGS=-O2 <SOURCE_DIR>/configure --static --prefix=${prefix}
  BUILD_COMMAND make libz.a INSTALL_COMMAND make install)
library(deflate libd/libdeflate/libdeflate_1.23.orig.tar.gz
  1ab18349b9fb0ce8a0ca4116bded725be7dcbfa709e19f6f983d99df1fb8b25f LICENCES COPYING
  OPTIONS LIBDEFLATE_BUILD_SHARED_LIB=OFF LIBDEFLATE_BUILD_GZIP=OFF)
library(lz4 l/lz4/lz4_1.10.0.orig.tar.gz
  537512904744b35e232912055ccf8ec66d768639ff3abe5788d90d792ec5f48b LICENCES lib/LICENSE
  OPTIONS LZ4_BUILD_CLI=OFF WITH SOURCE_SUBDIR build/cmake)
library(zstd libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz
  0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5 LICENCES LICENSE
  OPTIONS ZSTD_BUILD_SHARED=OFF ZSTD_BUILD_PROGRAMS=OFF ZSTD_BUILD_TESTS=OFF ZSTD_LEGACY_SUPPORT=OFF
  WITH SOURCE_SUBDIR build/cmake)
library(blosc c/c-blosc/c-blosc_1.21.5+ds.orig.tar.xz
  c4e616db0dc234e92e79eb07eb51f1940fda251576f17d5e6afe618244a992cb LICENCES LICENSE.txt
  OPTIONS BUILD_SHARED=OFF BUILD_TESTS=OFF BUILD_FUZZERS=OFF BUILD_BENCHMARKS=OFF
  PREFER_EXTERNAL_LZ4=ON PREFER_EXTERNAL_ZLIB=ON PREFER_EXTERNAL_ZSTD=ON WITH DEPENDS lz4 zlib zstd
  # Its own threads for Windows would clash with MinGW's.
  PATCH_COMMAND sed -i -e /win32.pthread.c/d -e s,win32/pthread.h,pthread.h, blosc/blosc.c)

# What flowbake calls itself
library(tbb o/onetbb/onetbb_2022.1.0.orig.tar.xz
  c220a5e4fe452f3a24f562212377dc796d90e8d4e9bfb3392524f18c8f48cd7f LICENCES LICENSE.txt
  OPTIONS TBB_TEST=OFF TBB_STRICT=OFF TBBMALLOC_BUILD=OFF TBB_ENABLE_IPO=OFF TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
  WITH PATCH_COMMAND sed -i /-fstack-clash-protection/d cmake/compilers/GNU.cmake) # which crashes MinGW's compiler
library(highway h/highway/highway_1.0.3.orig.tar.gz
  566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e LICENCES LICENSE
  OPTIONS HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF)
library(fmt f/fmtlib/fmtlib_9.1.0+ds1.orig.tar.gz
  84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583 LICENCES LICENSE.rst OPTIONS FMT_DOC=OFF FMT_TEST=OFF)
library(json n/nlohmann-json3/nlohmann-json3_3.11.2.orig.tar.gz
  d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273 LICENCES LICENSE.MIT OPTIONS JSON_BuildTests=OFF)
library(cli11 c/cli11/cli11_2.1.2+ds.orig.tar.xz
  8143d20b688e98ccce8e24562d3b68e5f47c12e896c42c7ca8553dbde5bed55d LICENCES LICENSE
  OPTIONS CLI11_BUILD_DOCS=OFF CLI11_BUILD_EXAMPLES=OFF CLI11_BUILD_TESTS=OFF)
library(httplib c/cpp-httplib/cpp-httplib_0.11.4+ds.orig.tar.xz
  8b1a5df569003b6a4f24c68489bbda5c64aec94697bdc9ebba5d79408b2ae7eb LICENCES LICENSE
  OPTIONS HTTPLIB_USE_OPENSSL_IF_AVAILABLE=OFF HTTPLIB_USE_ZLIB_IF_AVAILABLE=OFF HTTPLIB_USE_BROTLI_IF_AVAILABLE=OFF)
library(xxhash x/xxhash/xxhash_0.8.1.orig.tar.gz
  3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c LICENCES LICENSE
  OPTIONS XXHASH_BUILD_XXHSUM=OFF WITH SOURCE_SUBDIR cmake_unofficial)
library(pugixml p/pugixml/pugixml_1.13.orig.tar.gz
  5c5ad5d7caeb791420408042a7d88c2c6180781bf218feca259fd9d840a888e1 LICENCES LICENSE.md)
library(meshoptimizer m/meshoptimizer/meshoptimizer_0.18+dfsg.orig.tar.xz
  881ea2cc687f1fef5ce70484e0ca6504e13856dd856677749f3763bc685956d3 LICENCES LICENSE.md)
library(tinygltf t/tinygltf/tinygltf_2.7.0+dfsg.orig.tar.xz
  d55bdecdc258be72041da3d7f5c8fd9faa0a93ad6cb42ff6893c82be713626d2 LICENCES LICENSE
  WITH DEPENDS json BUILD_IN_SOURCE ON CONFIGURE_COMMAND ${CMAKE_COMMAND} -E copy tiny_gltf.h ${prefix}/include
  BUILD_COMMAND ${cxx_compiler} -O2 ${cxx_safety} -c tiny_gltf.cc -I${prefix}/include -I${prefix}/include/nlohmann
  -DTINYGLTF_NO_STB_IMAGE -DTINYGLTF_NO_STB_IMAGE_WRITE
  INSTALL_COMMAND ${triple}-ar rcs ${prefix}/lib/libtinygltf.a tiny_gltf.o)
library(astcenc a/astc-encoder/astc-encoder_5.2.0+ds.orig.tar.xz
  af56f4d5112757d7555f267c03c39253f2482ef0fe8523e1e226228595036126 LICENCES LICENSE.txt
  OPTIONS ASTCENC_ISA_SSE2=ON ASTCENC_CLI=OFF ASTCENC_WERROR=OFF
  WITH INSTALL_COMMAND ${CMAKE_COMMAND} -E copy Source/libastcenc-sse2-static.a ${prefix}/lib/libastcenc.a
  COMMAND ${CMAKE_COMMAND} -E copy <SOURCE_DIR>/Source/astcenc.h ${prefix}/include/astcenc.h)
library(imath i/imath/imath_3.1.12.orig.tar.gz
  8a1bc258f3149b5729c2f4f8ffd337c0e57f09096e4ba9784329f40c4a9035da LICENCES LICENSE.md)
library(openexr o/openexr/openexr_3.1.13.orig.tar.gz
  26d265d8cf8df4dad115b066ba209118ca8832cda076ec704ce1a57f827c75c6 LICENCES LICENSE.md
  OPTIONS OPENEXR_BUILD_TOOLS=OFF OPENEXR_INSTALL_EXAMPLES=OFF WITH DEPENDS imath zlib)
library(openvdb o/openvdb/openvdb_10.0.1.orig.tar.xz
  776706ca285a43b53e24c28d8f8b2112aea3dbf94c3c5f399cf6ff43403f5ace LICENCES LICENSE
  OPTIONS OPENVDB_CORE_SHARED=OFF OPENVDB_BUILD_BINARIES=OFF OPENVDB_USE_DELAYED_LOADING=OFF
  USE_EXPLICIT_INSTANTIATION=OFF USE_STATIC_DEPENDENCIES=ON USE_CCACHE=OFF CONCURRENT_MALLOC=None
  WITH DEPENDS blosc boost tbb
  PATCH_COMMAND sed -i s/Boost::disable_autolinking// openvdb/openvdb/CMakeLists.txt) # which it does not look for

# GDAL and what it needs
library(sqlite s/sqlite3/sqlite3_3.46.1.orig.tar.xz
  d0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c LICENCES LICENSE.md
  WITH CONFIGURE_COMMAND <SOURCE_DIR>/configure --disable-tcl BUILD_COMMAND make sqlite3.c
  COMMAND ${launcher} ${c_compiler} -O2 -c sqlite3.c -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_RTREE
  -DSQLITE_ENABLE_COLUMN_METADATA INSTALL_COMMAND ${triple}-ar rcs ${prefix}/lib/libsqlite3.a sqlite3.o
  COMMAND ${CMAKE_COMMAND} -E copy sqlite3.h <SOURCE_DIR>/src/sqlite3ext.h ${prefix}/include)
library(proj p/proj/proj_9.1.1.orig.tar.gz
  003cd4010e52bb5eb8f7de1c143753aa830c8902b6ed01209f294846e40e6d39 LICENCES COPYING
  OPTIONS BUILD_APPS=OFF ENABLE_CURL=OFF ENABLE_TIFF=OFF EMBED_PROJ_DATA_PATH=OFF WITH DEPENDS json sqlite)
library(expat e/expat/expat_2.5.0.orig.tar.gz
  ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757 LICENCES expat/COPYING
  OPTIONS EXPAT_BUILD_DOCS=OFF EXPAT_BUILD_EXAMPLES=OFF EXPAT_BUILD_TESTS=OFF EXPAT_BUILD_TOOLS=OFF
  WITH SOURCE_SUBDIR expat)
library(webp libw/libwebp/libwebp_1.5.0.orig.tar.gz
  7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c LICENCES COPYING
  OPTIONS WEBP_BUILD_ANIM_UTILS=OFF WEBP_BUILD_CWEBP=OFF WEBP_BUILD_DWEBP=OFF WEBP_BUILD_EXTRAS=OFF
  WEBP_BUILD_GIF2WEBP=OFF WEBP_BUILD_IMG2WEBP=OFF WEBP_BUILD_LIBWEBPMUX=OFF WEBP_BUILD_VWEBP=OFF
  WEBP_BUILD_WEBPINFO=OFF WEBP_BUILD_WEBPMUX=OFF)
library(openjpeg o/openjpeg2/openjpeg2_2.5.3.orig.tar.xz
  3100f0316e922630112cf6d72c0c20776896e64ad7eab72c2f713c460287eb92 LICENCES LICENSE OPTIONS BUILD_CODEC=OFF)
library(hdf5 h/hdf5/hdf5_1.14.5+repack.orig.tar.gz
  71cdb04c151ef4e8a7f88907adfc4f3b75afd44e96fbd55775e1c9d7c4e7c112 LICENCES COPYING
  OPTIONS HDF5_BUILD_EXAMPLES=OFF HDF5_BUILD_TOOLS=OFF HDF5_BUILD_UTILS=OFF HDF5_ENABLE_SZIP_SUPPORT=OFF
  HDF5_ENABLE_NONSTANDARD_FEATURE_FLOAT16=OFF WITH DEPENDS zlib)
set(own_hdf5 HDF5_ROOT=${prefix} HDF5_NO_FIND_PACKAGE_CONFIG_FILE=ON HDF5_USE_STATIC_LIBRARIES=ON
  HDF5_C_COMPILER_EXECUTABLE=OFF) # which would lead to that of the machine
library(netcdf n/netcdf/netcdf_4.9.3.orig.tar.gz
  990f46d49525d6ab5dc4249f8684c6deeaf54de6fec63a187e9fb382cc0ffdff LICENCES COPYRIGHT
  OPTIONS NETCDF_BUILD_UTILITIES=OFF NETCDF_ENABLE_DAP=OFF NETCDF_ENABLE_BYTERANGE=OFF NETCDF_ENABLE_EXAMPLES=OFF
  NETCDF_ENABLE_LIBXML2=OFF NETCDF_ENABLE_NCZARR=OFF NETCDF_ENABLE_PLUGINS=OFF NETCDF_ENABLE_REMOTE_FUNCTIONALITY=OFF
  NETCDF_ENABLE_TESTS=OFF NETCDF_ENABLE_FILTER_BLOSC=OFF NETCDF_ENABLE_FILTER_ZSTD=OFF ${own_hdf5} HAVE_LIBM=m
  WITH DEPENDS hdf5)

set(raster_drivers AAIGRID AIGRID BMP DTED ERS GIF GRIB GSG HDF5 HF2 IDRISI JP2OPENJPEG JPEG LEVELLER NETCDF PNG RAW SAGA
  SRTMHGT TERRAGEN TGA USGSDEM WEBP XYZ ZMAP)
list(TRANSFORM raster_drivers REPLACE .+ GDAL_ENABLE_DRIVER_\\0=ON)
set(vector_drivers CSV DXF FLATGEOBUF GML GPKG GPX OPENFILEGDB OSM SQLITE)
list(TRANSFORM vector_drivers REPLACE .+ OGR_ENABLE_DRIVER_\\0=ON)
set(helpers DEFLATE EXPAT HDF5 NETCDF OPENJPEG SQLITE3 WEBP ZLIB ZSTD)
list(TRANSFORM helpers REPLACE .+ GDAL_USE_\\0=ON)
library(gdal g/gdal/gdal_3.6.2+dfsg.orig.tar.xz
  033e50bb87874f99dbf29bde3e78af1b5f67dc358389b3cc892a5d34019eab81 LICENCES LICENSE.TXT
  OPTIONS BUILD_APPS=OFF BUILD_PYTHON_BINDINGS=OFF BUILD_JAVA_BINDINGS=OFF BUILD_CSHARP_BINDINGS=OFF ENABLE_GNM=OFF
  GDAL_BUILD_OPTIONAL_DRIVERS=OFF OGR_BUILD_OPTIONAL_DRIVERS=OFF GDAL_USE_EXTERNAL_LIBS=OFF
  GDAL_USE_JPEG12_INTERNAL=OFF ${raster_drivers} ${vector_drivers} ${helpers} ${own_hdf5}
  GDAL_CHECK_PACKAGE_NetCDF_NAMES= BASH_COMPLETIONS_DIR= NC_CONFIG=OFF NETCDF_HAS_NC4=ON
  WITH DEPENDS deflate expat netcdf openjpeg proj webp zstd
  # It asks for a C++ part of HDF5 that it does not use, for data that Debian leaves out, for a shared
  # OpenJPEG, and for a name that netCDF has changed.
  PATCH_COMMAND sed -i "/check_package.HDF5/s/.CXX.//" cmake/helpers/CheckDependentLibraries.cmake
  COMMAND sed -i -e /cubewerx_extra/d -e /ecw_cs/d gdal.cmake
  COMMAND sed -i "1i #define OPJ_STATIC" frmts/openjpeg/openjpegdataset.cpp
  COMMAND sed -i "1i #define _FillValue NC_FillValue" frmts/netcdf/netcdfdataset.h)

# Only for the tests
files_of(catch2 c/catch2/catch2_2.13.10-1_amd64.deb
  0b32d3017609fecef1ecb0827729c2f3cda61332dd1f50da73ea9066fb4fc7ca catch2 . .)
library(rapidcheck r/rapidcheck/rapidcheck_0~1048-a5724ea.orig.tar.xz
  a56df6c2fc91ae1a49092666e8115e71801fc2976543b822a616561c8b49a4b7 LICENCES LICENSE.md)

# Debian lacks this one. mingw/filesystem says what it is for.
if(SYSTEM STREQUAL "windows")
  find_program(micromamba micromamba REQUIRED)
  ExternalProject_Add(filesystem PREFIX parts CONFIGURE_COMMAND "" BUILD_COMMAND ""
    DOWNLOAD_COMMAND ${micromamba} create --quiet --yes --no-deps --override-channels -c conda-forge -p <SOURCE_DIR>/files
    cpp-filesystem=1.5.12=h7aa8ee6_1
    INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory <SOURCE_DIR>/files ${prefix}
    COMMAND ${CMAKE_COMMAND} -E copy <SOURCE_DIR>/files/include/ghc/fs_fwd.hpp ${prefix}/licences/ghc-filesystem/LICENSE)
  list(APPEND libraries filesystem)
endif()
