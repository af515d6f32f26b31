# ONNX Runtime, for the onnx plugin; `./run optional` creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Later builds need a newer libstdc++ than Debian 12 has.
  - onnxruntime-cpp=1.20.1=*cpu*
