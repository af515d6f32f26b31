# What a wheel adds to the installation: the shared libraries that a bare system lacks, such as
# oneTBB. Those of the C and C++ runtimes, zlib and Expat are on every system that runs Python.
get_target_property(plugins moot_plugins MANUALLY_ADDED_DEPENDENCIES)
set_target_properties(moot_host PROPERTIES INSTALL_RPATH "$ORIGIN")
set_target_properties(${plugins} PROPERTIES INSTALL_RPATH "$ORIGIN/../..")
list(APPEND plugins moot-server)
# Unlike a RUNPATH, an RPATH also serves the libraries that the bundled ones need.
set_property(TARGET moot moot_host ${plugins} APPEND PROPERTY LINK_OPTIONS
  "LINKER:--disable-new-dtags")

list(TRANSFORM plugins REPLACE "(.+)" "$<TARGET_FILE:\\1>")
string(CONFIGURE [[
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
    EXECUTABLES "$<TARGET_FILE:moot>" LIBRARIES "$<TARGET_FILE:moot_host>" MODULES @plugins@
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(moot|c|m|dl|rt|pthread|gcc_s|stdc..|z|expat)[.]so")
  foreach(library IN LISTS libraries)
    # Under the name that the loader asks for: a wheel holds no links.
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" RENAME "${name}")
    execute_process(COMMAND dpkg-query --search "${real}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(package AND EXISTS "/usr/share/doc/${package}/copyright")
      file(INSTALL "/usr/share/doc/${package}/copyright"
        DESTINATION "${CMAKE_INSTALL_PREFIX}/share/licenses" RENAME "${name}.txt")
    else()
      message(WARNING "Add the licence of ${name} to the wheel before handing it out")
    endif()
  endforeach()
]] code @ONLY)
install(CODE "${code}" COMPONENT runtime)
