# Renders the preview page and the three.js module in headless Chromium, and the page in Firefox; and works the editor.
# scripts/test.sh installs what this needs.
find_program(NODE node)
find_program(CHROMIUM chromium)
foreach(name render editor)
  if(NODE AND (CHROMIUM OR DEFINED ENV{CHROMIUM}) AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/playwright-core)
    add_test(NAME ${name} COMMAND ${NODE} --test-reporter=spec ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT FLOWBAKE=${FLOWBAKE_PROGRAM} TIMEOUT 1200)
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: needs Chromium, and scripts/install-node-packages.sh.")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
  endif()
endforeach()
