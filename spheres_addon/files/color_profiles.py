"""A picture in Adobe RGB, Display P3 or the like has primaries and a gamma of its own, in its ICC profile."""

import struct
from typing import Any, NamedTuple

import numpy as np

from ..errors import warn

# From ICC's connection space, which is XYZ under D50, to linear Rec. 709.
_FROM_XYZ = np.array([[3.1339, -1.6169, -0.4906], [-0.9788, 1.9161, 0.0335], [0.0719, -0.2290, 1.4052]])
_SRGB_AT_A_TENTH = 0.01002  # where a plain gamma differs most from sRGB's curve


class Gamut(NamedTuple):
    gamma: float  # 0 for sRGB's own curve
    to_rec709: tuple[tuple[float, ...], ...]

    def corrected(self, channels: list[Any]) -> list[Any]:
        """Return the true red, green and blue, from those that were decoded as sRGB. They may be sockets."""
        if self.gamma:
            channels = [np.power(_srgb_code(each), self.gamma) for each in channels]
        red, green, blue = channels
        return [np.maximum(red * r + green * g + blue * b, 0) for r, g, b in self.to_rec709]


def _srgb_code(linear: Any) -> Any:
    return np.minimum(linear * 12.92, np.power(np.maximum(linear, 0.0031308), 1 / 2.4) * 1.055 - 0.055)


class ColorProfile(NamedTuple):
    name: str
    data: bytes

    def warn_of_loss(self, where: str) -> None:
        if "sRGB" not in self.name:  # which a viewer assumes anyway
            warn(f"{where} cannot hold the colour profile {self.name!r}, so the colours will shift")

    def gamut(self) -> Gamut | None:
        """Return its gamut, or None if it is sRGB's, or is given by tables."""
        if "sRGB" in self.name:
            return None
        try:
            primaries = [
                struct.unpack_from(">3i", self._tag(each + b"XYZ"), 8) for each in (b"r", b"g", b"b")
            ]
            gamma = _gamma_of(self._tag(b"gTRC"))
        except (struct.error, ValueError):
            return None
        matrix = _FROM_XYZ @ np.array(primaries).T / 65536
        return Gamut(round(gamma, 4), tuple(map(tuple, matrix.round(4).tolist())))

    def _tag(self, name: bytes) -> bytes:
        (count,) = struct.unpack_from(">I", self.data, 128)
        table = struct.iter_unpack(">4sII", self.data[132 : 132 + 12 * count])
        return next((self.data[start : start + size] for tag, start, size in table if tag == name), b"")


def _gamma_of(curve: bytes) -> float:
    if curve[:4] == b"para":
        kind, exponent = struct.unpack_from(">H2xi", curve, 8)
        return 0.0 if kind and abs(exponent / 65536 - 2.4) < 0.01 else exponent / 65536
    values = np.frombuffer(curve, ">u2", struct.unpack_from(">I", curve, 8)[0], 12)
    if len(values) < 2:
        return float(values[0] / 256) if len(values) else 1.0
    dark, middle = np.interp((0.1, 0.5), np.linspace(0, 1, len(values)), values / 65535)
    return 0.0 if abs(dark - _SRGB_AT_A_TENTH) < 1e-3 else float(np.log(max(middle, 1e-3)) / np.log(0.5))
