# Puts the inspector's style, scripts and three.js into one page, leaving the place for its data.

function(insert marker)
  set(joined "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND joined "${text}\n")
  endforeach()
  string(REPLACE "/*${marker}*/" "${joined}" page "${page}")
  set(page "${page}" PARENT_SCOPE)
endfunction()

file(READ "${PAGE_DIR}/inspector.html" page)
file(GLOB scripts "${PAGE_DIR}/*.js")
insert(STYLE "${PAGE_DIR}/inspector.css")
insert(SCRIPTS ${scripts})
insert(LIBRARIES "${THREE_DIR}/three.min.js" "${THREE_DIR}/examples/js/controls/OrbitControls.js")
file(WRITE "${OUTPUT}" "${page}")
