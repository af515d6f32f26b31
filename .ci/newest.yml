# The newest compiler and libraries, which Moot must build with as well as with Debian 12's.
# conda-forge's hnswlib is a Python module without the headers, so this build skips that plugin.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - cmake
  - doctest
  - eigen
  - expat
  - fast_float
  - fmt
  - libboost-devel
  - libhwy
  - libsvm
  - libutf8proc
  - minizip
  - nanoflann
  - nlohmann_json
  - pkg-config
  - rapidcheck
  - simdjson
  - tbb-devel
  - xxhash
  - zlib
  - zstd
