# Every texture format, read back by Pillow, oiiotool and astcenc.
find_program(FLOWBAKE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME decoders COMMAND ${FLOWBAKE_PYTHON} -B -m unittest test_formats
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(decoders PROPERTIES ENVIRONMENT FLOWBAKE=$<TARGET_FILE:flowbake> TIMEOUT 600)
