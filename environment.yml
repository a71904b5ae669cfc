# What building and testing Talus needs. tools/env installs it on first use.
channels:
  - conda-forge
dependencies:
  - bazel=7.7.1
  - gxx=14.4
  # The library
  - xsimd=14.2.0
  - tbb-devel=2023.1
  # File formats and the command
  - cli11=2.7.2
  - giflib=6.1
  - indicators=2.3
  - libpng=1.6
  - nlohmann_json=3.12.0
  - pugixml=1.15
  - zlib=1.3.2
  - zstd=1.5.7
  # Meshes, OctoMaps and elevation
  - assimp=6.0
  - libtiff=4.7
  - octomap=1.10
  # Tests, benchmarks and the engines they run
  - benchmark=1.9.5
  - bullet-cpp=3.25
  - embree=4.4.1
  - gmock=1.17.0
  - gtest=1.17.0
  - jolt-physics=5.5.0
  # Crowds that span machines
  - openmpi=5.0
  # The CMake build and the Python package
  - ccache=4
  - cmake=4
  - gymnasium=1
  - nanobind=2
  - ninja=1
  - numpy=2
  - pip
  - pkg-config
  - pytest
  - python=3.12
  - scikit-build-core
