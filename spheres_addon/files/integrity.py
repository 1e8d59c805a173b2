"""This module checks that a new file is whole, since Blender and OpenImageIO do not report every failure."""

import os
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


def check_whole(path: Path) -> None:
    """Raise `OSError` if the file is cut short."""
    with path.open("rb") as file:
        try:
            is_whole = _is_whole(file, path)
        except (ValueError, struct.error):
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


def _is_whole(file: BinaryIO, path: Path) -> bool | None:
    """Return whether the file is whole, or None where the format does not tell."""
    size = path.stat().st_size
    head = file.read(32)
    file.seek(max(size - 32, 0))
    tail = file.read()
    if path.suffix in _ENDINGS:
        return tail.endswith(_ENDINGS[path.suffix])
    if head.startswith(b"PXR-USDC"):  # the table of contents comes last
        file.seek(start := struct.unpack_from("<Q", head, 16)[0])
        return 0 < start <= size - 8 - 32 * struct.unpack("<Q", file.read(8))[0]
    if path.suffix == ".webp":
        return size == 8 + struct.unpack_from("<I", head, 4)[0]
    return tail.replace(b"\r", b"").rstrip().endswith(b"\n}") if path.suffix.startswith(".usd") else None
