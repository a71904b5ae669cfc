"""What both kinds of terrain do with files."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from talus import _native
from talus._error import Error

File = str | os.PathLike[str]
_T = TypeVar("_T")

VOXEL_FORMATS = (".vox", ".talus", *_native.import_extensions())
TILE_FORMATS = (".tmx", ".tmj", ".json", ".png", ".talus")


def to_read(file: File, formats: tuple[str, ...]) -> tuple[Path, str]:
    """The path of a file that exists, and which of the formats its name gives."""
    path = Path(file)
    path.stat()
    if path.suffix.lower() not in formats:
        raise Error(f"{path}: the name must end in one of {', '.join(dict.fromkeys(formats))}")
    return path, path.suffix.lower()


def to_write(file: File, suffix: str) -> Path:
    """Refuses another format's name, which would replace a file with one that nothing opens."""
    path = Path(file)
    if path.suffix.lower() != suffix:
        raise Error(f"{path}: the name must end in {suffix}")
    path.parent.stat()
    if "\0" in path.name:
        raise ValueError("embedded null byte")
    return path


def saved_bytes(save: Callable[[Path], None]) -> bytes:
    with TemporaryDirectory() as folder:
        save(path := Path(folder, "pickled.talus"))
        return path.read_bytes()


def load_bytes(contents: bytes, load: Callable[[Path], _T]) -> _T:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "pickled.talus")).write_bytes(contents)
        return load(path)
