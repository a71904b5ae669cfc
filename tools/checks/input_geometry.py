"""Makes meshes, points, OctoMaps and rasters of any size, for input_limits.py."""

import struct

import numpy as np
from input_files import png
from numpy.typing import NDArray


def heights(edge: int) -> NDArray[np.float64]:
    wave = np.sin(np.arange(edge) / 40)
    return 20 + 15 * np.outer(wave, wave)


def points(edge: int) -> NDArray[np.float64]:
    x, y = np.indices((edge, edge))
    return np.stack([x, y, heights(edge)], -1).reshape(-1, 3)


def triangles(edge: int) -> NDArray[np.int64]:
    first = np.arange(edge * edge).reshape(edge, edge)[:-1, :-1].reshape(-1, 1)
    return np.asarray(first + np.array([0, edge, 1, 1, edge, edge + 1])).reshape(-1, 3)


def xyz(edge: int, start: str = "") -> bytes:
    return "".join(f"{start}{x} {y} {z:.3f}\n" for x, y, z in points(edge).tolist()).encode()


def obj(edge: int) -> bytes:
    faces = "".join(f"f {a} {b} {c}\n" for a, b, c in (triangles(edge) + 1).tolist())
    return xyz(edge, "v ") + faces.encode()


def stl(edge: int) -> bytes:
    corners = points(edge)[triangles(edge)]
    records = np.zeros(len(corners), "3<f4, (3,3)<f4, <u2")
    records["f1"] = corners
    return bytes(80) + struct.pack("<I", len(records)) + records.tobytes()


def ply(count: int, body: bytes) -> bytes:
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{axes}end_header\n"
    return header.encode() + body


def ply_points(edge: int) -> bytes:
    return ply(edge * edge, points(edge).astype("<f4").tobytes())


def octomap(nodes: int, tree: bytes) -> bytes:
    return f"# Octomap OcTree binary file\nid OcTree\nsize {nodes}\nres 0.1\ndata\n".encode() + tree


def octomap_sheet(branches: list[int]) -> bytes:
    """From the top down, that many of a node's children have children. The last have two voxels."""
    tree, nodes = b"\x82\0", 3
    for count in reversed(branches):
        tree, nodes = struct.pack("<H", 4**count - 1) + tree * count, 1 + nodes * count
    return octomap(nodes, tree)


def tiff(edge: int, pixels: bytes) -> bytes:
    """One strip of floats, with no place of its own."""
    tags = {256: edge, 257: edge, 258: 32, 262: 1, 273: 8, 278: edge, 279: len(pixels), 339: 3}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    start = b"II*\0" + struct.pack("<I", 8 + len(pixels))
    return start + pixels + struct.pack("<H", len(tags)) + entries + bytes(4)


def tiff_hills(edge: int) -> bytes:
    return tiff(edge, heights(edge).astype("<f4").tobytes())


def png_hills(edge: int) -> bytes:
    rows = np.pad(heights(edge), ((0, 0), (1, 0))).astype(np.uint8)
    return png(edge, edge, rows.tobytes(), bits=8)
