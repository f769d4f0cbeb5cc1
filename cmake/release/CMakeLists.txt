# The superbuild of a download: every library from a pinned archive, then flowbake linked to them statically, then the
# archive. scripts/release.sh runs it.
cmake_minimum_required(VERSION 3.25)
project(flowbake_release NONE)
include(ExternalProject)

set(SYSTEM linux CACHE STRING "linux or windows")
set(MIRROR "" CACHE STRING "The address of a Debian mirror, which has every archive")
set(ARCHIVES ${PROJECT_BINARY_DIR}/archives CACHE PATH "Where downloads are kept")

set(prefix ${PROJECT_BINARY_DIR}/prefix)
set(flags "-ffp-contract=off -ffile-prefix-map=${PROJECT_BINARY_DIR}/=")
if(SYSTEM STREQUAL "windows")
  set(triple x86_64-w64-mingw32)
  set(c_compiler ${triple}-gcc-posix)
  set(cxx_compiler ${triple}-g++-posix)
  # GCC does not align the stack for AVX on Windows.
  string(APPEND flags " -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj")
  set(cxx_safety -fno-ipa-ra) # cmake/windows.cmake says why
else()
  set(triple x86_64-linux-gnu)
  set(c_compiler gcc)
  set(cxx_compiler g++)
endif()
find_program(launcher ccache REQUIRED)
file(MAKE_DIRECTORY ${prefix}/include ${prefix}/lib)
configure_file(toolchain.cmake.in toolchain.cmake @ONLY)
set(common_options --toolchain ${PROJECT_BINARY_DIR}/toolchain.cmake -DCMAKE_BUILD_TYPE=Release
  -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF
  -Wno-dev --no-warn-unused-cli)

# library(NAME ARCHIVE SHA256 LICENCES files... [OPTIONS KEY=VALUE...] [anything that ExternalProject_Add takes])
function(library name archive hash)
  cmake_parse_arguments(PARSE_ARGV 3 "" "" "" "LICENCES;OPTIONS;WITH")
  string(JOIN " " cxx_flags -O2 -DNDEBUG ${cxx_safety})
  list(TRANSFORM _OPTIONS PREPEND -D)
  ExternalProject_Add(${name} URL ${MIRROR}/pool/main/${archive} URL_HASH SHA256=${hash} PREFIX parts
    DOWNLOAD_DIR ${ARCHIVES} DOWNLOAD_NO_PROGRESS ON INSTALL_DIR ${prefix}
    CMAKE_ARGS ${common_options} -DCMAKE_C_FLAGS_RELEASE=-O2\ -DNDEBUG -DCMAKE_CXX_FLAGS_RELEASE=${cxx_flags} ${_OPTIONS}
    USES_TERMINAL_BUILD ON LOG_CONFIGURE ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON ${_WITH})
  ExternalProject_Add_Step(${name} licences DEPENDEES install WORKING_DIRECTORY <SOURCE_DIR>
    COMMAND ${CMAKE_COMMAND} -E make_directory ${prefix}/licences/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${_LICENCES} ${prefix}/licences/${name})
  set(libraries ${libraries} ${name} PARENT_SCOPE)
endfunction()

# For files that need no compiler, and that Debian's package lays out better than their source does.
function(files_of name archive hash package from to)
  library(${name} ${archive} ${hash} LICENCES usr/share/doc/${package}/copyright WITH DOWNLOAD_NO_EXTRACT ON
    CONFIGURE_COMMAND dpkg-deb --extract <DOWNLOADED_FILE> <SOURCE_DIR> BUILD_COMMAND ${CMAKE_COMMAND} -E true
    INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory <SOURCE_DIR>/usr/${from} ${prefix}/${to})
  set(libraries ${libraries} PARENT_SCOPE)
endfunction()

include(libraries.cmake)

set(packages ${PROJECT_SOURCE_DIR}/packages)
ExternalProject_Add(flowbake SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. BINARY_DIR flowbake PREFIX parts DEPENDS ${libraries}
  CMAKE_ARGS ${common_options} -DFLOWBAKE_DOWNLOAD=ON -DFLOWBAKE_TESTS=ON -DCMAKE_CROSSCOMPILING_EMULATOR=wine
  -DGDAL_DIR=${packages} -Dhwy_DIR=${packages} -DOpenVDB_DIR=${packages}
  BUILD_ALWAYS ON USES_TERMINAL_BUILD ON
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target flowbake INSTALL_COMMAND ${CMAKE_CPACK_COMMAND} -B ${PROJECT_BINARY_DIR})
