#include "classifiers/onnx/runtime.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

namespace moot::onnx {
namespace {

void* open_library() {
  const char* chosen = std::getenv("MOOT_ONNXRUNTIME");
  // The one that the plugin was built with is known to suit it.
  std::vector<std::string> places = {MOOT_ONNXRUNTIME_LIBRARY, "libonnxruntime.so.1"};
  if (chosen != nullptr && *chosen != '\0') places = {chosen};
  std::string problem;
  for (const std::string& place : places) {
    if (place.empty()) continue;
    if (void* library = dlopen(place.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    problem = dlerror();
  }
  throw std::runtime_error("cannot open ONNX Runtime (" + problem +
                           "); set MOOT_ONNXRUNTIME to the path of libonnxruntime.so");
}

Ort::Env* make_environment() {
  const auto api_base =
      reinterpret_cast<decltype(&OrtGetApiBase)>(dlsym(open_library(), "OrtGetApiBase"));
  if (api_base == nullptr) throw std::runtime_error("MOOT_ONNXRUNTIME is not ONNX Runtime");
  const OrtApi* api = api_base()->GetApi(ORT_API_VERSION);
  if (api == nullptr) {
    throw std::runtime_error("needs ONNX Runtime 1." + std::to_string(ORT_API_VERSION) +
                             " or later, but found " + api_base()->GetVersionString());
  }
  Ort::InitApi(api);
  // Failures come back as exceptions; logging them as well would say everything twice.
  auto* environment = new Ort::Env(ORT_LOGGING_LEVEL_FATAL, "moot");
  environment->DisableTelemetryEvents();
  return environment;
}

/// Looks for the encoding of TensorProto.external_data with the key "location". The runtime would
/// open that file from the working directory, and a saved model would lack it.
bool has_external_weights(const std::string& graph) {
  constexpr std::string_view key = "\x0a\x08location\x12";
  constexpr char external_data_tag = 0x6a;
  for (auto at = graph.find(key, 3); at != std::string::npos; at = graph.find(key, at + 1)) {
    const bool long_entry = (graph[at - 2] & 0x80) != 0;
    if (graph[at - (long_entry ? 3 : 2)] == external_data_tag) return true;
  }
  return false;
}

}  // namespace

Ort::Session open_session(const std::string& graph) {
  // Never destroyed: models may outlive static objects at exit.
  static const Ort::Env* const environment = make_environment();
  if (has_external_weights(graph)) {
    throw std::runtime_error("the graph keeps its weights in other files; export it as one file");
  }
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetExecutionMode(ORT_SEQUENTIAL);
  try {
    return {*environment, graph.data(), graph.size(), options};
  } catch (const Ort::Exception& problem) {
    throw std::runtime_error(std::string("ONNX Runtime cannot load the file: ") + problem.what());
  }
}

}  // namespace moot::onnx
