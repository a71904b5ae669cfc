"""Reads how an installed Jolt was built."""

def jolt_defines(repository, prefix):
    """The defines that Jolt's CMake package asks for, since its headers lay out types by them.

    Args:
      repository: A repository context.
      prefix: Where Jolt is installed.

    Returns:
      Their names. Those for instruction sets change no layout, and would need -m flags.
    """
    folders = [repository.path("{}/{}/cmake/Jolt".format(prefix, lib)) for lib in ["lib", "lib64"]]
    files = [file for folder in folders if folder.exists for file in folder.readdir()]
    text = "".join([repository.read(file) for file in files])
    listed = text.partition('INTERFACE_COMPILE_DEFINITIONS "')[2].partition('"')[0]
    if not listed:
        fail("Jolt in {} has no CMake package to say how it was built: declare @jolt".format(prefix))
    built = text.partition("IMPORTED_CONFIGURATIONS ")[2].partition(")")[0]
    defines = [] if built == "DEBUG" else ["JPH_NO_DEBUG"]
    wanted = True
    for entry in listed.split(";"):
        # A run of them may be only for some builds, as in $<$<CONFIG:Debug,Release>:A;B>.
        builds, _, name = entry.rpartition(">:")
        if builds:
            wanted = built in builds.rpartition(":")[2].upper().split(",")
        if wanted and name.startswith("JPH_") and not name.startswith("JPH_USE_"):
            defines.append(name.rstrip(">"))
        wanted = wanted or name.endswith(">")
    return defines
