add_library(moot_sdk INTERFACE)
add_library(moot::sdk ALIAS moot_sdk)
set_target_properties(moot_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(moot_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(moot_sdk INTERFACE cxx_std_20)

include(cmake/moot-add-plugin.cmake)
