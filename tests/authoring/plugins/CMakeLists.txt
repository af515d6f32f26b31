# The plugins in C are compiled by the tests that use them, each in several variants.
moot_add_plugin(test_faulty faulty.cpp)
set_target_properties(test_faulty PROPERTIES
  OUTPUT_NAME faulty LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(test_faulty PRIVATE -O0)
