# What the Python, ONNX and Dask tests need; .ci/python creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - pandas
  - scikit-learn
  - py-xgboost=*=cpu*
  - lightgbm=*=cpu*
  - dask-core
  - distributed
  - pyarrow
  - polars
  - skl2onnx
  # Later builds need a newer libstdc++ than Debian 12 has.
  - onnxruntime-cpp=1.20.1=*cpu*
  - tritonclient
  - geventhttpclient
  - pip
  - scikit-build-core
  - pytest
  - ruff=0.16
  - mypy=1.20
