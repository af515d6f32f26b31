# The peers of `./run bench`. DESlib, if it is on PYTHONPATH, needs this scikit-learn.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - scikit-learn=1.5
  - faiss-cpu
  - lightgbm
  - catboost
  - onnxruntime=*=*cpu*
  - skl2onnx
  - pandas
  - river=0.13
  - numpy<2
  - uvicorn
  - uvloop
  - httptools
