// ONNX Runtime, opened on first use: every run of the program loads this plugin, and few need it.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>

namespace moot::onnx {

/// A session that works on the thread that calls it, and starts none. No other Ort:: function may
/// be called before this one.
Ort::Session open_session(const std::string& graph);

}  // namespace moot::onnx
