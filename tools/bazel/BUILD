# The macros and repository rules of the build.

exports_files(["check_kernel_symbols"])

config_setting(
    name = "debug",
    values = {"compilation_mode": "dbg"},
    visibility = ["//visibility:public"],
)
