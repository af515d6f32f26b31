# For the builds that check Moot and are then thrown away, as CMAKE_PROJECT_moot_INCLUDE. Compiling
# takes far longer than their tests, so only the search kernel and the plugins stay optimised.
function(moot_compile_quickly)
  foreach(target moot_objects moot_cold_objects moot_server moot)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  set_source_files_properties(framework/system/neighbours/scan_kernel.cpp DIRECTORY framework
    PROPERTIES COMPILE_OPTIONS -O1)
endfunction()
cmake_language(DEFER CALL moot_compile_quickly)
