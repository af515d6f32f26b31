# The optional onnx classifier and embed transform.
# The plugin needs only ONNX Runtime's headers to build, and opens the library
# when a system uses it. The prefix stays out of CMAKE_PREFIX_PATH, where a conda environment's
# other libraries would be taken for the system's.
set(MOOT_ONNXRUNTIME_ROOT "$ENV{MOOT_ONNXRUNTIME_ROOT}" CACHE PATH "Where ONNX Runtime is installed")
find_path(onnx_headers onnxruntime_cxx_api.h NO_CACHE HINTS ${MOOT_ONNXRUNTIME_ROOT}
  PATH_SUFFIXES include include/onnxruntime include/onnxruntime/core/session onnxruntime)
if(NOT onnx_headers)
  if(MOOT_ONNXRUNTIME_ROOT)
    message(FATAL_ERROR "MOOT_ONNXRUNTIME_ROOT: ${MOOT_ONNXRUNTIME_ROOT} has no onnxruntime_cxx_api.h")
  endif()
  message(NOTICE "Skipping the optional onnx plugin: `./run optional` builds it")
  return()
endif()
find_library(onnx_library onnxruntime NO_CACHE HINTS ${MOOT_ONNXRUNTIME_ROOT} PATH_SUFFIXES lib)
if(NOT onnx_library)
  set(onnx_library "")
endif()

moot_bundled_plugin(onnx plugin.cpp inputs.cpp outputs.cpp runtime.cpp word_pieces.cpp)
target_include_directories(moot-onnx SYSTEM PRIVATE ${onnx_headers})
target_compile_definitions(moot-onnx PRIVATE
  ORT_API_MANUAL_INIT MOOT_ONNXRUNTIME_LIBRARY="${onnx_library}")
target_link_libraries(moot-onnx PRIVATE
  nlohmann_json::nlohmann_json PkgConfig::MOOT_UTF8PROC ${CMAKE_DL_LIBS})
