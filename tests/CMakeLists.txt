find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(moot_test_main OBJECT support/main.cpp)
target_link_libraries(moot_test_main PUBLIC doctest::doctest moot_internal)

# One doctest program for each folder that has C++ tests.
foreach(suite core data system study sdk)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(test_${suite} ${sources})
  target_include_directories(test_${suite} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${suite} PRIVATE moot_test_main moot_internal rapidcheck)
  target_compile_options(test_${suite} PRIVATE -O1)
  set_target_properties(test_${suite} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests UNITY_BUILD_BATCH_SIZE 0)
  add_test(NAME ${suite} COMMAND test_${suite} ${moot_test_flags}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
foreach(suite core system)
  target_compile_definitions(test_${suite} PRIVATE MOOT_HAS_XGBOOST=$<TARGET_EXISTS:moot-xgboost>)
endforeach()
target_link_libraries(test_data PRIVATE ZLIB::ZLIB)
add_subdirectory(authoring/plugins)
target_link_libraries(test_system PRIVATE PkgConfig::MOOT_HIGHWAY)
add_subdirectory(benchmarks)
