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
  - imbalanced-learn
  - openpyxl
  - skl2onnx
  - tritonclient
  - geventhttpclient
  - pip
  - scikit-build-core
  - pytest
  - pytest-xdist
  - ruff=0.16
  - mypy=1.20
  # On conda-forge, the first two lag far behind their own releases. MLflow is taken as most of its
  # users take it. The rest are the reference for `embed`, as their makers publish them.
  - pip:
      - catboost
      - river
      - mlflow-skinny
      - huggingface_hub
      - onnxruntime
      - tokenizers>=1
