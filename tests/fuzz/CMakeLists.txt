# libFuzzer programs, built by the `fuzz` preset, which instruments the library and the plugins too.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE moot_internal)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
