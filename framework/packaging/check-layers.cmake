# cmake -DROOT=<source tree> -P check-layers.cmake
#
# Fails if plugins/ includes anything from framework/, or the reverse, or sdk/ from either. The
# include paths already hide the layers from each other; this also catches a relative path, or a
# path that someone has added. Within framework/, it fails if a folder includes a header of one that
# layers.cmake does not allow it.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/layers.cmake)

set(sdk_paths ${ROOT}/sdk/include)
set(plugins_paths ${ROOT}/plugins)
set(framework_paths ${ROOT}/framework ${ROOT}/framework/include)

# The first file that `name` means in one of the folders that follow; empty if there is none.
function(resolve result name)
  set(${result} "" PARENT_SCOPE)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${folder} NORMALIZE OUTPUT_VARIABLE path)
    if(EXISTS ${path} AND NOT IS_DIRECTORY ${path})
      file(RELATIVE_PATH path ${ROOT} ${path})
      set(${result} ${path} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# The folder under framework/ that a file belongs to; all public headers are in "include".
function(folder_of result file)
  cmake_path(GET file PARENT_PATH folder)
  string(REGEX REPLACE "^framework/" "" folder ${folder})
  string(REGEX REPLACE "^include/.*" "include" folder ${folder})
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

function(check_folders file found)
  file(RELATIVE_PATH file ${ROOT} ${file})
  folder_of(user ${file})
  folder_of(used ${found})
  set(allowed ${user} include ${moot_uses_${user}})
  if(found IN_LIST moot_private_headers AND NOT used STREQUAL user)
    message(SEND_ERROR "${file} includes ${found}, which is private to ${used}")
  elseif(NOT used IN_LIST allowed)
    list(JOIN allowed ", " names)
    message(SEND_ERROR "${file} includes ${found}, but layers.cmake allows it only: ${names}")
  endif()
endfunction()

foreach(layer sdk plugins framework)
  file(GLOB_RECURSE files ${ROOT}/${layer}/*.[ch] ${ROOT}/${layer}/*.[ch]pp)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH beside)
    file(STRINGS ${file} lines REGEX "^[ \t]*#[ \t]*include[ \t]*[<\"]")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" name "${line}")
      resolve(found "${name}" ${beside} ${${layer}_paths} ${plugins_paths} ${framework_paths} ${ROOT})
      if(found MATCHES "^(plugins|framework)/" AND NOT CMAKE_MATCH_1 STREQUAL layer)
        message(SEND_ERROR "${file} includes ${found}, but ${layer}/ may use only itself and the SDK")
      elseif(found MATCHES "^framework/")
        check_folders(${file} ${found})
      endif()
    endforeach()
  endforeach()
endforeach()
