# The engine files, read by real parsers and compilers, and rendered in Godot 3.
# Debian's packages of numpy and yaml are for its own Python, which need not be the first on the path.
find_program(FLOWBAKE_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(engine godot unity unreal)
  add_test(NAME engine_${engine} COMMAND ${FLOWBAKE_PYTHON} -B -m unittest test_${engine}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(engine_${engine} PROPERTIES ENVIRONMENT FLOWBAKE=$<TARGET_FILE:flowbake> TIMEOUT 600)
endforeach()
