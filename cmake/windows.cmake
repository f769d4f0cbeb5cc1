# What every program that links flowbake_bake needs on Windows.
target_compile_definitions(flowbake_bake PUBLIC _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS _USE_MATH_DEFINES)
target_link_libraries(flowbake_bake PUBLIC ws2_32)
set(stack_bytes 8388608) # as on Linux, for which the limits on nesting are set
if(MSVC)
  target_sources(flowbake_bake INTERFACE ${PROJECT_SOURCE_DIR}/bake/cli/flowbake.manifest)
  target_link_options(flowbake_bake INTERFACE /STACK:${stack_bytes})
  return()
endif()

# Here GCC counts on an inline function to spare the registers that its own copy does, though the linker may keep another.
foreach(target flowbake_kernels flowbake_bake flowbake)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>)
endforeach()

enable_language(RC)
target_sources(flowbake_bake INTERFACE ${PROJECT_SOURCE_DIR}/bake/cli/flowbake.rc)
target_link_options(flowbake_bake INTERFACE LINKER:--stack,${stack_bytes})

# cmake/release/mingw/filesystem says why.
find_package(ghc_filesystem REQUIRED)
target_sources(flowbake_bake PRIVATE cmake/release/mingw/runtime_windows.cpp)
target_include_directories(flowbake_bake BEFORE PUBLIC cmake/release/mingw)
target_link_libraries(flowbake_bake PUBLIC ghcFilesystem::ghc_filesystem)
