# moot_add_plugin(<target> <source>...)
#
# Builds <target>.so, a plugin that exports moot_plugin_entry and nothing else.
function(moot_add_plugin target)
  add_library(${target} MODULE ${ARGN})
  if(CMAKE_CXX_COMPILER_LOADED)
    target_link_libraries(${target} PRIVATE moot::sdk)
  else()
    # A project in C cannot take on the SDK's need for C++20.
    target_include_directories(${target} PRIVATE
      $<TARGET_PROPERTY:moot::sdk,INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A sum then rounds alike in a loop's vector body and its tail, so a row's place does not matter.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  # Hidden visibility still exports instances of standard templates; the version script does not.
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  # A sanitizer's own symbols come from the program, so they stay undefined here.
  if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE "LINKER:-z,defs")
  endif()
endfunction()
