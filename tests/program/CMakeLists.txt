# What only a process of its own can show: that it stays offline, keeps within caps, and serves a shell or Ninja.
foreach(name completion limits nightly_examples offline)
  add_test(NAME program_${name} COMMAND ${FLOWBAKE_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(program_${name} PROPERTIES ENVIRONMENT FLOWBAKE=$<TARGET_FILE:flowbake> TIMEOUT 600)
endforeach()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address") # which needs terabytes of address space
  set_tests_properties(program_limits PROPERTIES DISABLED ON)
endif()
