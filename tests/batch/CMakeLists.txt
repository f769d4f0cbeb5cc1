# Batches, as a build system meets them: whole processes, which are signalled, killed and run at once.
foreach(topic batches faults incremental reports)
  add_test(NAME batch_${topic} COMMAND ${FLOWBAKE_PYTHON} -B -m unittest test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(batch_${topic} PROPERTIES ENVIRONMENT FLOWBAKE=$<TARGET_FILE:flowbake> TIMEOUT 600)
endforeach()
