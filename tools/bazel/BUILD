# The macros and repository rules of the build.

exports_files(["check_kernel_symbols"])
