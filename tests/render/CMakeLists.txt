# Renders the preview page and the three.js module in headless Chromium. scripts/test.sh installs what this needs.
find_program(NODE node)
if(NODE AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/playwright-core)
  add_test(NAME render COMMAND ${NODE} --test-reporter=spec ${CMAKE_CURRENT_SOURCE_DIR}/render_test.js)
  set_tests_properties(render PROPERTIES ENVIRONMENT FLOWBAKE=$<TARGET_FILE:flowbake> TIMEOUT 1200)
else()
  add_test(NAME render COMMAND ${CMAKE_COMMAND} -E echo "Skipped: scripts/install-node-packages.sh has not succeeded.")
  set_tests_properties(render PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endif()
