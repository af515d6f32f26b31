# The module that writes ONNX files, which the library opens for an export.
find_path(onnx_headers onnx/onnx_pb.h NO_CACHE)
find_library(onnx_library onnx_proto NO_CACHE)
pkg_check_modules(MOOT_PROTOBUF QUIET IMPORTED_TARGET protobuf)
if(NOT onnx_headers OR NOT onnx_library OR NOT MOOT_PROTOBUF_FOUND)
  message(NOTICE "Skipping the module for `moot export`: install libonnx-dev and libprotobuf-dev")
  return()
endif()

add_library(moot-export MODULE module.cpp)
set_target_properties(moot-export PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/moot)
target_include_directories(moot-export SYSTEM PRIVATE ${onnx_headers})
target_compile_definitions(moot-export PRIVATE ONNX_NAMESPACE=onnx ONNX_ML=1)
target_compile_options(moot-export PRIVATE $<$<CONFIG:Release>:-Og>)
target_link_libraries(moot-export PRIVATE moot::sdk ${onnx_library} PkgConfig::MOOT_PROTOBUF)
add_dependencies(moot moot-export)
install(TARGETS moot-export LIBRARY DESTINATION lib/moot)
