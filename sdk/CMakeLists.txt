add_library(moot_sdk INTERFACE)
add_library(moot::sdk ALIAS moot_sdk)
set_target_properties(moot_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(moot_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(moot_sdk INTERFACE cxx_std_20)

include(cmake/moot-add-plugin.cmake)

# A project that fetches Moot installs nothing of it.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The build tree holds the package too, so a plugin can be built against Moot without installing it.
set(package lib/cmake/moot)
foreach(file moot-config.cmake moot-add-plugin.cmake plugin.map)
  configure_file(cmake/${file} ${PROJECT_BINARY_DIR}/${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/moot-config-version.cmake
  COMPATIBILITY SameMajorVersion)

install(TARGETS moot_sdk EXPORT moot-targets)
export(EXPORT moot-targets NAMESPACE moot:: FILE ${PROJECT_BINARY_DIR}/${package}/moot-targets.cmake)
install(EXPORT moot-targets NAMESPACE moot:: DESTINATION ${package} COMPONENT development)
install(DIRECTORY cmake/ DESTINATION ${package} COMPONENT development)
install(FILES ${PROJECT_BINARY_DIR}/${package}/moot-config-version.cmake
  DESTINATION ${package} COMPONENT development)
install(DIRECTORY include/ DESTINATION include COMPONENT development)
install(DIRECTORY templates DESTINATION share/moot COMPONENT development)
