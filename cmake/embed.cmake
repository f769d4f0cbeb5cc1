# Compiles data files into the program, so that it needs nothing from the checkout. See bake/base/embedded.hpp.
if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(rows "")
  foreach(name IN LISTS FILES ITEMS font page editor)
    set(path "${ROOT}/${name}")
    if(name STREQUAL "font")
      set(path "${FONT_FILE}")
    elseif(name MATCHES "^(page|editor)$")
      set(path "${PAGES}/${name}.html")
    endif()
    file(READ "${path}" bytes HEX)
    file(SIZE "${path}" size)
    # As numbers, since MSVC takes no long string.
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(MAKE_C_IDENTIFIER "file_${name}" array)
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", {reinterpret_cast<const char*>(${array}), ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"bake/base/embedded.hpp\"\n${arrays}"
    "const std::map<std::string_view, std::string_view>& flowbake::embedded_files() {\n"
    "  static const std::map<std::string_view, std::string_view> files{\n${rows}  };\n  return files;\n}\n")
  return()
endif()

function(embed_files source_variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(FILTER files EXCLUDE REGEX "/page/")
  set(output ${PROJECT_BINARY_DIR}/embedded_files.cpp)
  add_custom_command(OUTPUT ${output} VERBATIM
    DEPENDS ${files} ${FONT_FILE} ${page_files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${output}
            -DFONT_FILE=${FONT_FILE} -DPAGES=${page_packages} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  set(${source_variable} ${output} PARENT_SCOPE)
endfunction()
