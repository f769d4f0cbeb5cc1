cmake_minimum_required(VERSION 3.25)
project(flowbake VERSION 0.1.0 LANGUAGES C CXX)

option(FLOWBAKE_TESTS "Build the tests" OFF)
option(FLOWBAKE_DOWNLOAD "Build and pack a download, as scripts/release.sh does" OFF)
option(FLOWBAKE_FUZZ "Build the fuzzer, as scripts/fuzz.sh does" OFF)
option(FLOWBAKE_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${FLOWBAKE_WARNINGS_AS_ERRORS})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Fused multiply-adds round differently, and output must not depend on the CPU.
if(MSVC)
  add_compile_options(/W4 /fp:precise /utf-8 /bigobj)
else()
  add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
endif()

include(cmake/dependencies.cmake)
include(cmake/page.cmake)
include(cmake/embed.cmake)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*.cpp)
add_library(flowbake_kernels STATIC ${kernel_sources})
target_include_directories(flowbake_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(flowbake_kernels PUBLIC TBB::tbb hwy::hwy)
# The scheme waits on its own arithmetic unless GCC is told to interleave it.
set_source_files_properties(kernels/flow/shallow_water_scheme.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-fschedule-insns;-fsched-pressure>")

file(GLOB_RECURSE bake_sources CONFIGURE_DEPENDS bake/*.cpp)
list(FILTER bake_sources EXCLUDE REGEX "/(cli/main|cli/allocator|volume/vdb)\\.cpp$")
if(WIN32)
  list(FILTER bake_sources EXCLUDE REGEX "_posix\\.cpp$")
else()
  list(FILTER bake_sources EXCLUDE REGEX "_windows\\.cpp$")
endif()
embed_files(embedded_source configs/*.json bake/*.glsl bake/*.js bake/*.in)
add_library(flowbake_bake STATIC ${bake_sources} ${embedded_source})
target_compile_definitions(flowbake_bake PUBLIC FLOWBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(flowbake_bake PUBLIC flowbake_kernels ${bake_libraries})
include(cmake/openvdb.cmake)

add_executable(flowbake bake/cli/main.cpp bake/cli/allocator.cpp)
target_link_libraries(flowbake PRIVATE flowbake_bake)
if(WIN32)
  include(cmake/windows.cmake)
endif()

add_executable(time_filters EXCLUDE_FROM_ALL scripts/benchmarks/time_filters.cpp)
target_link_libraries(time_filters PRIVATE flowbake_kernels)

if(FLOWBAKE_DOWNLOAD)
  include(cmake/download.cmake)
else()
  include(cmake/install.cmake)
endif()

if(FLOWBAKE_FUZZ)
  include(cmake/fuzz.cmake)
endif()

if(FLOWBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
