# What only a process of its own can show: that it stays offline, keeps within caps, and serves a shell or Ninja.
# And that the source keeps its rules on includes.
add_python_group(program_completion test_completion bash zsh)
add_python_group(program_manual test_manual bash blender)
foreach(name editor_server includes limits nightly_examples offline)
  add_python_group(program_${name} test_${name})
endforeach()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address") # which needs terabytes of address space
  set_tests_properties(program_limits PROPERTIES DISABLED ON)
endif()
