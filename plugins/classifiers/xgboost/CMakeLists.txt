# The optional xgboost classifier. It needs only XGBoost's header to build, and opens the library
# when a system uses it, so that no other command waits for that.
find_path(xgboost_headers xgboost/c_api.h NO_CACHE)
find_library(xgboost_library xgboost NO_CACHE)
if(NOT xgboost_headers OR NOT xgboost_library)
  message(NOTICE "Skipping the optional xgboost plugin: install libxgboost-dev")
  return()
endif()
# The file itself: the link to it belongs to the development package.
file(REAL_PATH ${xgboost_library} xgboost_library)

moot_bundled_plugin(xgboost plugin.cpp)
target_include_directories(moot-xgboost SYSTEM PRIVATE ${xgboost_headers})
target_compile_definitions(moot-xgboost PRIVATE MOOT_XGBOOST_LIBRARY="${xgboost_library}")
target_link_libraries(moot-xgboost PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
