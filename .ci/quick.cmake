# For the builds that check Moot and are then thrown away, as CMAKE_PROJECT_moot_INCLUDE. Each part
# is optimised only as far as its tests repay the time to compile it.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_link_options(-fuse-ld=lld)
endif()

function(moot_compile_quickly)
  set(targets moot_cold_objects moot_server moot)
  # Under ASan, the tests of large files would take minutes.
  if(NOT CMAKE_CXX_FLAGS MATCHES sanitize=address)
    list(APPEND targets moot_objects)
  endif()
  foreach(target IN LISTS targets)
    # g++ takes no longer for -Og than for -O0.
    target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)
  endforeach()
  set_source_files_properties(framework/system/neighbours/scan_kernel.cpp DIRECTORY framework
    PROPERTIES COMPILE_OPTIONS -O1)
endfunction()
cmake_language(DEFER CALL moot_compile_quickly)
