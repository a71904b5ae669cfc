# The macros and repository rules of the build.

exports_files(["check_kernel_symbols"])

config_setting(
    name = "fastbuild",
    values = {"compilation_mode": "fastbuild"},
    visibility = ["//:__subpackages__"],
)
