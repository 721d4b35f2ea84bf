# Fails if a file includes what its place in the tree does not allow. Every build runs it first:
#   cmake -DROOT=DIR -P check_layers.cmake
cmake_minimum_required(VERSION 3.22)

# Each folder may include itself and those before it.
set(layers
  proto
  service/base
  service/formats
  service/engine/geometry
  service/engine/animation
  service/engine/rewind
  service/engine/level
  service/engine/rules
  service/engine/state
  service/engine/effects
  service/engine/attacks
  service/engine/match
  service/content
  service/session
  service/server/telemetry
  service/server/rpc
  client_sdk/include
  client_sdk/src/core
  client_sdk/src/remote
  client_sdk/src/embedded
  client_sdk/src/c
  client_sdk/examples
  client_sdk/godot
  tools/report
  tools/bots
  tools/load
  tools/replay
  tools/import
  tools/inspector
  tools/doctor
  tools/balance
  tools/scenarios
  tools/cli)

set(outside_world
  "^(chrono|ctime|filesystem|fstream|iostream|mutex|thread|unistd\\.h|sys/|absl/time/|grpc|prometheus/|service/base/mutex|service/formats/record)")

# Sets `layer` to the index of the folder that holds `path`, or to -1.
function(find_layer path)
  string(REGEX REPLACE "^hindsight/v1/.*" "proto/" path "${path}")
  string(REGEX REPLACE "^hindsight/" "client_sdk/include/" path "${path}")
  set(layer -1 PARENT_SCOPE)
  foreach(folder IN LISTS layers)
    if(path MATCHES "^${folder}/")
      list(FIND layers "${folder}" index)
      set(layer ${index} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(check_include file file_layer header)
  find_layer("${header}")
  if(layer GREATER file_layer OR header MATCHES "^tests/|\\.\\./")
    set(fault "which is not in its folder or one before it")
  elseif(header MATCHES "^service/.*/internal/" AND NOT (layer EQUAL file_layer AND file MATCHES "/internal/|\\.cc$"))
    set(fault "which is private to the sources of its folder")
  elseif(file MATCHES "^service/engine/" AND header MATCHES "${outside_world}")
    set(fault "but the engine has no clock, file, thread or socket")
  elseif(file MATCHES "^service/server/" AND header MATCHES "^service/engine/"
         AND NOT header MATCHES "/rules/|/(limits|version)\\.h$")
    set(fault "but the server asks Session about a match")
  elseif(header MATCHES "^google/protobuf/wire_format")
    set(fault "which is internal to Protobuf")
  else()
    return()
  endif()
  message(SEND_ERROR "${file} includes ${header}, ${fault}. See cmake/check_layers.cmake.")
endfunction()

set(patterns "")
foreach(top service client_sdk tools)
  list(APPEND patterns "${ROOT}/${top}/*.h" "${ROOT}/${top}/*.cc")
endforeach()
file(GLOB_RECURSE files RELATIVE "${ROOT}" ${patterns})
list(FILTER files EXCLUDE REGEX "/node_modules/")

foreach(file IN LISTS files)
  find_layer("${file}")
  if(layer EQUAL -1)
    message(SEND_ERROR "${file} is in no folder that cmake/check_layers.cmake lists.")
    continue()
  endif()
  file(STRINGS "${ROOT}/${file}" lines REGEX "^ *# *include *[\"<]")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "[\"<]([^\">]+)" quoted "${line}")
    check_include("${file}" ${layer} "${CMAKE_MATCH_1}")
  endforeach()
endforeach()
