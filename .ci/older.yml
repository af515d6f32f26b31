# For the tests of River and CatBoost, whose conda-forge builds need an older Python than the other
# tests have; .ci/python creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - river=0.13
  - catboost
  - scikit-learn=1.5
  - pytest
