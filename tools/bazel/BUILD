# The macros and repository rules of the build.
