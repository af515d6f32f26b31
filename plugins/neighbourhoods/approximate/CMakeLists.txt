# The optional approximate neighbourhood. hnswlib is only headers, so nothing more is needed to run.
find_path(hnswlib_headers hnswlib/hnswlib.h NO_CACHE)
if(NOT hnswlib_headers)
  message(NOTICE "Skipping the optional approximate plugin: install libhnswlib-dev")
  return()
endif()

moot_bundled_plugin(approximate plugin.cpp)
target_include_directories(moot-approximate SYSTEM PRIVATE ${hnswlib_headers})
