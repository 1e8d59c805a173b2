"""Our own pictures are packed as PNG here: on all cores, and in a Blender that has no image library.

Each row is stored as its difference from the one above, and only runs and frequencies are compressed. On
painted maps that is about as small as a search for matches, and several times as quick.
"""

import struct
import zlib

import numpy as np

from ..mesh.arrays import Array
from ..parallel import each_block

_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by the number of channels
_FILTER_UP = 2
_BAND = 1 << 19  # bytes that are compressed at once


def as_png(pixels: Array) -> bytes:
    """Return the file for pixels of 8 or 16 bits, whose rows run from the bottom."""
    height, width, channels = pixels.shape
    from_top, row_size = pixels[::-1], width * channels * pixels.itemsize

    def compressed(band: slice) -> tuple[bytes, Array]:
        rows = np.empty((band.stop - max(band.start - 1, 0), width, channels), pixels.dtype.newbyteorder(">"))
        for channel in range(channels):  # This is far quicker than NumPy's own order.
            rows[..., channel] = from_top[max(band.start - 1, 0) : band.stop, :, channel]
        data = rows.view(np.uint8).reshape(len(rows), -1)
        filtered = np.empty((band.stop - band.start, 1 + row_size), np.uint8)
        filtered[:, 0], filtered[0, 1:] = _FILTER_UP, data[0]
        np.subtract(data[1:], data[:-1], out=filtered[int(band.start == 0) :, 1:])
        deflater = zlib.compressobj(1, wbits=-15, strategy=zlib.Z_RLE)
        ending = zlib.Z_FINISH if band.stop == height else zlib.Z_SYNC_FLUSH
        return deflater.compress(filtered.data) + deflater.flush(ending), filtered

    header = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, _COLOR_TYPES[channels])
    chunks, checksum = [_chunk(b"IHDR", header), _chunk(b"IDAT", b"\x78\x01")], 1
    for _, (data, filtered) in each_block(height, compressed, size=max(_BAND // row_size, 1)):
        chunks.append(_chunk(b"IDAT", data))
        checksum = zlib.adler32(filtered.data, checksum)
    chunks += [_chunk(b"IDAT", struct.pack(">I", checksum)), _chunk(b"IEND", b"")]
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
