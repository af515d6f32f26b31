# Arrow's C++ library, for the Parquet module; `./run optional` creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Later builds need a newer libstdc++ than Debian 12 has.
  - libparquet=16.1.0=h6a7eafb_9_cpu
