add_custom_target(moot_benchmarks)
foreach(program ablation timed transforms)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${program} PRIVATE moot_internal)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  add_dependencies(moot_benchmarks ${program})
endforeach()
