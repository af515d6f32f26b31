# What a wheel adds to the installation: the licences of the shared libraries that auditwheel copies
# into it. Those of the C and C++ runtimes, zlib and Expat are on every system that runs Python.
get_target_property(plugins moot_plugins MANUALLY_ADDED_DEPENDENCIES)
list(TRANSFORM plugins REPLACE "(.+)" "$<TARGET_FILE:\\1>")
string(CONFIGURE [[
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
    UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX conflicting
    EXECUTABLES "$<TARGET_FILE:moot>" LIBRARIES "$<TARGET_FILE:moot_host>" MODULES @plugins@
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(moot|c|m|dl|rt|pthread|gcc_s|stdc..|z|expat)[.]so")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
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

# These libraries are compiled into Moot's own files.
foreach(package libboost-dev libeigen3-dev libfast-float-dev libhnswlib-dev libnanoflann-dev
                libonnx-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION share/licenses RENAME ${package}.txt COMPONENT runtime OPTIONAL)
endforeach()
