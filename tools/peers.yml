# The peers of tools/compare_extra, which users need not install. oneTBB is environment.yml's.
channels:
  - conda-forge
dependencies:
  - libboost-headers
  - openvdb=13.0
  - tbb-devel=2023.1
