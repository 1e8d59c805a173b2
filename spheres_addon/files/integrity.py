"""This module checks that a new file is whole, since Blender's exporters do not all report a failed write."""

import json
import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

_ENDINGS = {
    ".png": b"IEND\xaeB`\x82",
    ".jpg": b"\xff\xd9",
    ".jpeg": b"\xff\xd9",
    ".tga": b"TRUEVISION-XFILE.\x00",
    ".fbx": bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b"),
}
_PROBE_BYTES = 1 << 16  # more than a file system reserves for a file that it has begun


def check_whole(path: Path, faces: int | None = None) -> None:
    """Raise `OSError` if the file is cut short. An OBJ has no end mark, so its `faces` are counted."""
    with path.open("rb") as file:
        try:
            is_whole = _is_whole(file, path, faces)
        except (ValueError, KeyError, struct.error):
            is_whole = False
    if not is_whole:
        check_room(path)
    if is_whole is False:
        raise OSError(0, "it was cut short")


def check_room(path: Path) -> None:
    """Try to extend the file, so that a full disk or a size limit raises an `OSError` that names it."""
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(os.urandom(_PROBE_BYTES))  # which no file system can compress
            file.flush()
            os.fsync(file.fileno())
    finally:
        os.truncate(path, size)


def _is_whole(file: BinaryIO, path: Path, faces: int | None) -> bool | None:
    """Return whether the file is whole, or None where the format does not tell."""
    size = path.stat().st_size
    head = file.read(4096)
    file.seek(max(size - 32, 0))
    tail = file.read()
    file.seek(0)
    if path.suffix in _ENDINGS:
        return tail.endswith(_ENDINGS[path.suffix])
    if head.startswith(b"PXR-USDC"):  # the table of contents comes last
        file.seek(start := struct.unpack_from("<Q", head, 16)[0])
        return 0 < start <= size - 8 - 32 * struct.unpack("<Q", file.read(8))[0]
    match path.suffix:
        case ".usd" | ".usda" | ".usdc":
            return tail.replace(b"\r", b"").rstrip().endswith(b"\n}")
        case ".glb":
            return size == struct.unpack_from("<I", head, 8)[0]
        case ".gltf":
            buffers = json.load(file).get("buffers", [])
            found = sum(each.stat().st_size for each in path.parent.glob("*.bin"))
            return found >= sum(each["byteLength"] for each in buffers)
        case ".stl":
            return size == 84 + 50 * struct.unpack_from("<I", head, 80)[0]
        case ".ply":
            return size == _size_of_ply(head)
        case ".obj" if faces is not None:
            lacks_materials = b"\nmtllib " in head and not any(path.parent.glob("*.mtl"))
            return tail.endswith(b"\n") and _count(file, b"\nf ") == faces and not lacks_materials
    return None


def _size_of_ply(head: bytes) -> int:
    """Return the size in bytes of a binary PLY of triangles, with floats and colours on the vertices."""
    header = head[: head.index(b"end_header\n") + 11]
    counts = {name: int(count) for name, count in re.findall(rb"element (\w+) (\d+)", header)}
    vertex = 4 * header.count(b"property float") + header.count(b"property uchar")
    return len(header) + vertex * counts[b"vertex"] + 13 * counts[b"face"]


def _count(file: BinaryIO, word: bytes) -> int:
    total, carried = 0, b""
    while block := file.read(1 << 22):
        total += (carried + block).count(word)
        carried = block[1 - len(word) :]
    return total
