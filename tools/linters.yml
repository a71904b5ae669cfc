# What tools/lint, tools/fuzz and --config=clang need beyond environment.yml. Users of the library
# never install it.
channels:
  - conda-forge
dependencies:
  - buildifier=8.5.1
  - clang=22.1
  - clang-tools=22.1
  - compiler-rt=22.1
  - mypy=1.20
  - python=3.12
  - ruff=0.16
  - shellcheck=0.11
