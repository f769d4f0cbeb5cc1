# Batches, as a build system meets them: whole processes, which are signalled, killed and run at once.
foreach(topic batches faults incremental overnight reports workers worlds)
  add_python_group(batch_${topic} test_${topic})
endforeach()
add_python_group(batch_random_jobs test_random_jobs oiiotool)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address") # which takes memory of its own, and replaces the allocator that pages
  set_tests_properties(batch_workers batch_worlds PROPERTIES DISABLED ON)
endif()
