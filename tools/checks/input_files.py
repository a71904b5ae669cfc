"""Makes the contents of input files, for input_limits.py."""

import base64
import json
import struct
import subprocess
import zlib

import numpy as np
from numpy.typing import NDArray


def integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def zstd(content: bytes) -> bytes:
    return subprocess.run(["zstd", "-1"], input=content, capture_output=True, check=True).stdout


def vox_chunk(kind: bytes, content: bytes) -> bytes:
    return kind + integers(len(content), 0) + content


def vox(chunks: bytes) -> bytes:
    return b"VOX " + integers(150) + b"MAIN" + integers(0, len(chunks)) + chunks


def vox_model(edge: int, voxels: NDArray[np.int64]) -> bytes:
    """Each row of `voxels` is x, y, z and a colour index."""
    listed = integers(len(voxels)) + voxels.astype(np.uint8).tobytes()
    return vox_chunk(b"SIZE", integers(edge, edge, edge)) + vox_chunk(b"XYZI", listed)


def vox_cube(edge: int, spacing: int = 1) -> bytes:
    """A model of edge³ voxels, in stripes of colour."""
    x, y, z = np.indices((edge, edge, edge)).reshape(3, -1)[::-1]
    voxels = np.stack([x * spacing, y * spacing, z * spacing, 1 + (x + z) % 7], 1)
    return vox_model(edge * spacing, voxels)


def vox_sheets() -> bytes:
    """The largest model, with a wall in every fourth slice."""
    x, y, z = np.indices((256, 64, 256)).reshape(3, -1)
    return vox_model(256, np.stack([x, 4 * y, z, np.ones_like(x)], 1))


def vox_group(node: int, children: list[int]) -> bytes:
    return vox_chunk(b"nGRP", integers(node, 0, len(children), *children))


def vox_shape(node: int, model: int = 0) -> bytes:
    return vox_chunk(b"nSHP", integers(node, 0, 1, model, 0))


def vox_move(node: int, child: int, x: int, y: int) -> bytes:
    text = f"{x} {y} 0".encode()
    frame = integers(1, 2) + b"_t" + integers(len(text)) + text
    return vox_chunk(b"nTRN", integers(node, 0, child, -1, -1, 1) + frame)


def vox_grid(model: bytes, count: int, pitch: int, shared: bool = True) -> bytes:
    """A scene with a model at each of `count` places: the same one, or copies of it."""
    columns = int(count**0.5) + 1
    nodes = [vox_group(0, list(range(1, 2 * count, 2)))]
    for i in range(count):
        nodes.append(vox_move(2 * i + 1, 2 * i + 2, i % columns * pitch, i // columns * pitch))
        nodes.append(vox_shape(2 * i + 2, 0 if shared else i))
    return vox(model * (1 if shared else count) + b"".join(nodes))


def vox_doubling(model: bytes, levels: int) -> bytes:
    groups = b"".join(vox_group(node, [node + 1] * 2) for node in range(levels))
    return vox(model + groups + vox_shape(levels))


TILESET = '<tileset firstgid="1" tilewidth="16" tileheight="16"/>'


def tmx(inside: str, edge: int = 16) -> bytes:
    head = f'<map orientation="orthogonal" tilewidth="{edge}" tileheight="{edge}">'
    return f"{head}{inside}</map>".encode()


def gids(width: int, height: int) -> NDArray[np.uint32]:
    """Half of them are empty."""
    return np.random.default_rng(1).integers(-99, 99, width * height).clip(0).astype(np.uint32)


def csv_layer(width: int, height: int, cells: NDArray[np.uint32]) -> str:
    data = ",".join(map(str, cells.tolist()))
    return f'<layer width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>'


def packed_layer(width: int, height: int, cells: bytes, compression: str = "zlib") -> str:
    packed = zstd(cells) if compression == "zstd" else zlib.compress(cells, 1)
    head = f'<data encoding="base64" compression="{compression}">'
    text = base64.b64encode(packed).decode()
    return f'<layer width="{width}" height="{height}">{head}{text}</data></layer>'


def tmj(width: int, height: int) -> bytes:
    size = {"tilewidth": 16, "tileheight": 16}
    cells = gids(width, height).tolist()
    layer = {"type": "tilelayer", "width": width, "height": height, "data": cells}
    parts = {"tilesets": [{"firstgid": 1, **size}], "layers": [layer]}
    return json.dumps({"orientation": "orthogonal", **size, **parts}).encode()


def objects(inside: str) -> bytes:
    return tmx(f'<objectgroup name="collision">{inside}</objectgroup>')


def polygon(points: str) -> str:
    return f'<object><polygon points="{points}"/></object>'


def png_chunk(kind: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(kind + content)
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)


def png(width: int, height: int, rows: bytes, notes: bytes = b"", bits: int = 1) -> bytes:
    """A grey picture, with so many bits a pixel."""
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 0, 0, 0, 0))
    pixels = png_chunk(b"IDAT", zlib.compress(rows, 1))
    return b"\x89PNG\r\n\x1a\n" + header + notes + pixels + png_chunk(b"IEND", b"")


def png_hills(width: int, height: int) -> bytes:
    ground = (0.5 + 0.3 * np.sin(np.arange(width) / 200)) * height
    return png(
        width, height, b"".join(b"\0" + bytes(np.packbits(y < ground)) for y in range(height))
    )


def talus(sections: dict[bytes, bytes], padded: bool = True) -> bytes:
    body = b""
    for tag, content in sections.items():
        stored = zstd(content).ljust(len(content) // 1024 if padded else 0, b"\0")
        body += tag + struct.pack("<IQQ", 0, len(stored), len(content)) + stored
    checked = struct.pack("<Q", 24 + len(body)) + body
    return b"\x89TALUS\r\n" + struct.pack("<II", 1, zlib.crc32(checked)) + checked


def talus_tree(tree: bytes, padded: bool = True) -> bytes:
    return talus({b"VOXW": struct.pack("<BBdQ", 18, 14, 2.0**18, 0), b"TREE": tree}, padded)


def cube_tree(branches: list[int], last: bytes = b"\0\1") -> bytes:
    """From the top down, each cube is divided, and that many of its eighths are like it. The rest
    are air, and the smallest are `last`: solid, by default."""
    cube = last
    for count in reversed(branches):
        cube = b"\1" + cube * count + b"\0\0" * (8 - count)
    return cube


def rays(count: int) -> bytes:
    ray = '{{"op":"ray","from":[{},120,{}],"motion":[3,-200,1]}}\n'
    return "".join(ray.format(i % 499 - 250, i % 491 - 245) for i in range(count)).encode()
