# The tools that build and repair the wheel; `./run wheel` creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - auditwheel
  - patchelf
  - pip
  - scikit-build-core
