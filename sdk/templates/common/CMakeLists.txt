cmake_minimum_required(VERSION 3.20)
project(@NAME@ LANGUAGES @LANGUAGE@)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(moot 1 REQUIRED)
moot_add_plugin(plugin @SOURCE@)
set_target_properties(plugin PROPERTIES OUTPUT_NAME "@NAME@")
# With Moot's own prefix, this is where Moot finds it without --plugin-path.
install(TARGETS plugin LIBRARY DESTINATION lib/moot/plugins)

enable_testing()
add_test(NAME conformance COMMAND moot::moot check-plugin $<TARGET_FILE:plugin>)
add_test(NAME accuracy COMMAND ${CMAKE_COMMAND}
  -DMOOT=$<TARGET_FILE:moot::moot> -DPLUGIN=$<TARGET_FILE:plugin>
  -P ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.cmake)
