"""What `_native` raises for a C++ `talus::Error`."""


class Error(ValueError):
    """A broken file, an impossible parameter or a passed limit. The message names the cause."""
