find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(flowbake_tests ${test_sources})
target_link_libraries(flowbake_tests PRIVATE flowbake_bake Catch2::Catch2 OpenVDB::openvdb rapidcheck)
target_compile_definitions(flowbake_tests PRIVATE FLOWBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(flowbake_tests PRIVATE support/catch.hpp <rapidcheck.h> <filesystem> <fmt/core.h>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(NOT MSVC)
  # The tests take longer to compile than to run.
  target_compile_options(flowbake_tests PRIVATE -O1)
  set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

function(add_test_group name filter)
  add_test(NAME ${name} COMMAND flowbake_tests --filenames-as-tags ${filter}
           $<$<VERSION_GREATER_EQUAL:${Catch2_VERSION},3>:--allow-running-no-tests> COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
endfunction()

# One process a file, because loading GDAL takes longer than most cases. Cases tagged [data] need FLOWBAKE_DATA, and
# run apart so that only they show as skipped without it.
list(FILTER test_sources INCLUDE REGEX "_test\\.cpp$")
list(TRANSFORM test_sources REPLACE "^.*/([^/]+)\\.cpp$" "\\1" OUTPUT_VARIABLE test_names)
list(REMOVE_DUPLICATES test_names)
foreach(name IN LISTS test_names)
  add_test_group(${name} "[#${name}]~[data]~[.]")
endforeach()
add_test_group(real_data "[data]~[.]")

# add_python_group(NAME MODULE [PROGRAM...]), where the programs are those that the tests cannot do without.
# Debian's packages of numpy and yaml are for its own Python, which need not be the first on the path.
find_program(FLOWBAKE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(FLOWBAKE_PROGRAM $<TARGET_FILE:flowbake> CACHE STRING "The program that the tests run")
function(add_python_group name)
  add_test(NAME ${name} COMMAND ${FLOWBAKE_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/run_group.py ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLOWBAKE=${FLOWBAKE_PROGRAM} SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_subdirectory(engines)
add_subdirectory(program)
add_subdirectory(batch)
add_subdirectory(caches)
add_subdirectory(render)
add_subdirectory(decoders)
add_subdirectory(level)
add_subdirectory(integrations)
add_subdirectory(released)
