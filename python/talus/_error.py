"""What `_native` raises for a C++ `talus::Error`, and what a map's warnings become."""


class Error(ValueError):
    """A broken file, an impossible parameter or a passed limit. The message names the cause."""


class MapWarning(UserWarning):
    """A map or a world loaded, but something in it was passed over, or it came out empty."""
