# Puts a page's styles, its scripts and three.js into one file, leaving the place for its data:
#   cmake -DHTML=FILE -DTHREE_DIR=DIR -DOUTPUT=FILE -P assemble.cmake
cmake_minimum_required(VERSION 3.22)

function(insert marker)
  set(joined "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND joined "${text}\n")
  endforeach()
  string(REPLACE "/*${marker}*/" "${joined}" page "${page}")
  set(page "${page}" PARENT_SCOPE)
endfunction()

# What all pages share goes first, so that a page's own styles override it.
function(insert_parts marker pattern)
  cmake_path(GET HTML PARENT_PATH page_dir)
  file(GLOB shared "${CMAKE_CURRENT_LIST_DIR}/${pattern}")
  file(GLOB own "${page_dir}/${pattern}")
  insert(${marker} ${shared} ${own})
  set(page "${page}" PARENT_SCOPE)
endfunction()

file(READ "${HTML}" page)
insert_parts(STYLE *.css)
insert_parts(SCRIPTS *.js)
insert(LIBRARIES "${THREE_DIR}/three.min.js" "${THREE_DIR}/examples/js/controls/OrbitControls.js")
file(WRITE "${OUTPUT}" "${page}")
