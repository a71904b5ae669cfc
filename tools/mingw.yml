# The cross-compiler of tools/test_on_windows.
channels:
  - conda-forge
dependencies:
  - gxx_win-64=14
