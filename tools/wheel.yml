# The Python that tools/build_wheel builds for and tests in. It has no oneTBB, libpng or reader.
channels:
  - conda-forge
dependencies:
  - auditwheel
  - gymnasium=1
  - nanobind=2
  - numpy=2
  - patchelf
  - pip
  - pytest
  - python=3.12
  - scikit-build-core
