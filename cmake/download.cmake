# A download: one static program beside its data, the examples, the manual and the licences. cmake/release builds the
# libraries into the prefix.
set(prefix ${CMAKE_FIND_ROOT_PATH})
target_compile_definitions(flowbake_bake PUBLIC TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_options(flowbake_bake INTERFACE -fstack-protector) # whose library oneTBB needs

find_program(PYTHON python3 REQUIRED)
install(CODE "execute_process(COMMAND \"${PYTHON}\" \"${PROJECT_SOURCE_DIR}/integrations/blender/make_zip.py\"
  \"\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY integrations/python integrations/unity DESTINATION integrations PATTERN __pycache__ EXCLUDE)
install(TARGETS flowbake DESTINATION .)
install(FILES README.md LICENSE DESTINATION .)
install(DIRECTORY docs examples DESTINATION . PATTERN out EXCLUDE PATTERN __pycache__ EXCLUDE)
# The tests' own program needs the data beside it too.
file(COPY ${prefix}/share/proj/proj.db ${prefix}/share/proj/proj.ini DESTINATION data/proj)
file(COPY ${prefix}/share/gdal DESTINATION data)
install(DIRECTORY ${PROJECT_BINARY_DIR}/data DESTINATION .)

install(DIRECTORY ${prefix}/licences DESTINATION . PATTERN catch2 EXCLUDE PATTERN rapidcheck EXCLUDE)
install(FILES ${page_packages}/node_modules/three/LICENSE DESTINATION licences/three)
install(FILES ${page_packages}/node_modules/jsonc-parser/LICENSE.md DESTINATION licences/jsonc-parser)
install(FILES /usr/share/doc/gcc-12-base/copyright /usr/share/common-licenses/GPL-3 DESTINATION licences/gcc-runtime)
if(WIN32)
  install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences/mingw-w64)
  set(CPACK_GENERATOR ZIP)
else()
  install(FILES /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 DESTINATION licences/glibc)
  install(PROGRAMS scripts/flowbake-slurm DESTINATION .)
  set(CPACK_GENERATOR TGZ)
endif()

string(TOLOWER flowbake-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-x86_64 CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
include(CPack)
