# What the host installs; sdk/ and plugins/ install their own files. The component `runtime` runs
# systems, and `development` adds what plugins and embedding programs are built with.
#
# The folders are fixed, not taken from GNUInstallDirs: the library finds its plugins and configs
# relative to itself, which is what lets an installation move.
set_property(TARGET moot APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS moot moot_host EXPORT moot-targets
  RUNTIME DESTINATION bin COMPONENT runtime
  LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION share/moot COMPONENT runtime)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/framework/include/ DESTINATION include COMPONENT development)

# Installs what the built program prints, so that the file cannot disagree with it.
function(moot_install_output destination)
  string(CONFIGURE [[
    set(path "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@destination@")
    message(STATUS "Installing: ${path}")
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    set(words "@ARGN@")
    unset(ENV{MOOT_PLUGIN_PATH})
    execute_process(COMMAND "$<TARGET_FILE:moot>" ${words}
      OUTPUT_FILE "${path}" COMMAND_ERROR_IS_FATAL ANY)
    file(CHMOD "${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/@destination@")
  ]] code @ONLY)
  install(CODE "${code}" COMPONENT runtime)
endfunction()

moot_install_output(share/moot/schema.json schema)
moot_install_output(share/bash-completion/completions/moot completion bash)
moot_install_output(share/zsh/vendor-completions/_moot completion zsh)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/moot COMPONENT development)
