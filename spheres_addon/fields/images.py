"""An image can be read as a field, and a field drawn as an image. Rows run from the bottom."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from math import cos, radians

import numpy as np
from numpy.typing import DTypeLike

from ..frozen import frozen
from ..mesh.arrays import Array, Floats, dot, lengths
from ..parallel import BLOCK, each_block, in_blocks
from ..projection.frame import MERCATOR_LIMIT
from ..projection.image_layouts import Projection, projection_named
from ..projection.pixels import decoded, encoded, pixel_middles, premultiplied, resized, unpremultiplied
from .field import ArraySampler, Bounds, Field, Sampler, Steps
from .rows import Rows, refined, stride_for

_WORTH_AVERAGING = 1.25  # pixels from one sample to the next
_USUAL_NAMES = {
    1: ("grey",),
    2: ("grey", "alpha"),
    3: ("red", "green", "blue"),
    4: ("red", "green", "blue", "alpha"),
}


@frozen(eq=False)
class ImageField(Field):
    """An image field reads an image bilinearly, and is zero where the image has nothing."""

    sheets: Sequence[Array]  # each (rows, columns, channels)
    projection: Projection
    is_srgb: bool = False  # its whole numbers are sRGB codes, and are decoded to linear values
    names: tuple[str, ...] = ()  # of the channels, unless they are the usual ones
    weigh_by_alpha: bool = False  # its last channel is a straight alpha, and filtering premultiplies

    @property
    def finest(self) -> float:
        return 2 * np.pi / (self.projection.equator * self.sheets[0].shape[1])

    @property
    def channels(self) -> tuple[str, ...]:
        count = self.sheets[0].shape[2]
        return self.names or _USUAL_NAMES.get(count) or tuple(f"channel {each}" for each in range(count))

    @cached_property
    def bounds(self) -> Mapping[str, Bounds]:
        extremes = np.array([[each.min(axis=(0, 1)), each.max(axis=(0, 1))] for each in self.sheets])
        values = decoded(extremes, is_srgb=self.is_srgb).reshape(-1, len(self.channels))
        if not self.projection.is_whole:
            values = np.vstack([values, np.zeros_like(values[0])])
        limits = map(Bounds, values.min(axis=0).tolist(), values.max(axis=0).tolist())
        return dict(zip(self.channels, limits, strict=True))

    def sampler(self, steps: Steps) -> Sampler:
        pixels, channels = self.pixel_sampler(steps), self.channels
        return lambda directions: dict(zip(channels, pixels(directions).T, strict=True))

    def pixel_sampler(self, steps: Steps) -> ArraySampler:
        sheets, factor = self.sheets, min(steps) / self.finest
        if self.projection.name == "FISHEYE":  # whose pixels are longer from the zenith than round it
            sheets, factor = [_with_rim_continued(sheets[0])], factor * 2 / np.pi
        if factor > _WORTH_AVERAGING:
            size = [max(round(each / factor), 1) for each in sheets[0].shape[:2]]
            sheets = [self.resized(each, *size) for each in sheets]
        return partial(self._values, self._padded(sheets))

    def resized(self, pixels: Array, height: int, width: int) -> Floats:
        """Resize pixels that are stored as this field's are."""
        return resized(pixels, height, width, is_srgb=self.is_srgb, weigh_by_alpha=self.weigh_by_alpha)

    def _padded(self, sheets: Sequence[Array]) -> Array:
        """Return the sheets with a ring of pixels from beyond their edges, so that filtering crosses them."""
        rows, columns, channels = sheets[0].shape
        padded = np.empty((len(sheets), rows + 2, columns + 2, channels), sheets[0].dtype)
        for target, source in zip(padded, sheets, strict=True):
            target[1:-1, 1:-1] = source
        padded[:, :, [0, -1]] = padded[:, :, [-2, 1] if self._wraps else [1, -2]]
        padded[:, [0, -1]] = padded[:, [1, -2]]
        if self.projection.name == "FISHEYE" or not self.projection.is_whole:
            return padded
        is_ring = np.pad(np.zeros((rows, columns), bool), 1, constant_values=True)
        y, x = np.divmod(np.flatnonzero(is_ring), columns + 2)
        for sheet in range(len(sheets)):
            if self.projection.frame.mercator:  # these rows stand for the poles
                means = self._blendable(padded[sheet, [1, -2], 1:-1]).mean(axis=1, keepdims=True)
                padded[sheet, [0, -1]] = self._stored(self._blended(means), padded)
            else:
                beyond = self.projection.directions(sheet, (x - 0.5) / columns, (y - 0.5) / rows)
                padded[sheet, y, x] = self._stored(self._values(padded, beyond), padded)
        return padded

    @property
    def _wraps(self) -> bool:
        return self.projection.is_lat_lon and self.projection.frame.width == 1

    def _blendable(self, pixels: Array) -> Floats:
        values = decoded(pixels, is_srgb=self.is_srgb)
        return premultiplied(values) if self.weigh_by_alpha else values

    def _blended(self, values: Floats) -> Floats:
        return unpremultiplied(values) if self.weigh_by_alpha else values

    def _stored(self, values: Floats, like: Array) -> Array:
        return encoded(values, like.dtype, is_srgb=self.is_srgb)

    def _values(self, padded: Array, directions: Floats) -> Floats:
        _, height, width, channels = padded.shape
        sheet, u, v = self.projection.places(directions)
        covered = None if self.projection.is_whole else self.projection.covers(u, v)
        x, y = np.clip(u, 0, 1) * (width - 2) + 0.5, np.clip(v, 0, 1) * (height - 2) + 0.5
        if self.projection.frame.mercator and self.projection.is_whole:
            to_pole = 1 - lengths(directions * (1, 1, 0)) / cos(radians(MERCATOR_LIMIT))
            y = np.clip(y, 1, height - 2) + np.copysign(np.clip(to_pole, 0, 0.999), directions[:, 2])
        left, low = np.floor(x), np.floor(y)
        first = (sheet * height + low.astype(np.intp)) * width + left.astype(np.intp)
        first *= channels
        # NumPy takes single numbers far quicker than rows.
        corners = np.empty((4, channels, len(first)), padded.dtype)
        for (corner, offset), channel in product(enumerate((0, 1, width, width + 1)), range(channels)):
            padded.ravel()[offset * channels + channel :].take(
                first, out=corners[corner, channel], mode="clip"
            )
        a, b, c, d = (self._blendable(each.T).T for each in corners)
        across, up = (x - left).astype(a.dtype, copy=False), (y - low).astype(a.dtype, copy=False)
        below, above = _lerp_in_place(a, b, across), _lerp_in_place(c, d, across)
        values = _lerp_in_place(below, above, up)
        return self._blended((values if covered is None else np.where(covered, values, 0)).T)


def _with_rim_continued(fisheye: Array) -> Array:
    """Return a copy whose rim goes on outward, so that pixels outside the circle are not blended in."""
    result, (rows, columns) = fisheye.copy(), fisheye.shape[:2]
    x, y = (pixel_middles(count).astype(np.float32) - 0.5 for count in (columns, rows))
    rim = max(0.5 - 0.71 / columns, 0)
    row, column = np.nonzero(x**2 > (0.25 - y**2)[:, None])
    inward = rim / np.hypot(x[column], y[row])
    nearest = ((place * inward + 0.5) * count for place, count in ((y[row], rows), (x[column], columns)))
    result[row, column] = fisheye[tuple(each.astype(np.int32) for each in nearest)]
    return result


def _lerp_in_place(start: Floats, end: Floats, fraction: Floats) -> Floats:
    """Return the blend, which overwrites `end`."""
    end -= start
    end *= fraction
    end += start
    return end


def in_object_space(normal_map: Sequence[Array], projection: Projection) -> ImageField:
    """Return the unit normals of a tangent-space map. Unlike it, they can be filtered across any edge."""
    rows, columns = normal_map[0].shape[:2]

    def band(sheet: int, block: slice) -> Floats:
        axes = projection.axes(sheet, pixel_middles(columns), pixel_middles(rows)[block, None])
        local = decoded(normal_map[sheet][block, :, :3]).reshape(-1, 3) * 2 - 1
        return np.einsum("ni,nij->nj", local, axes).astype(np.float32).reshape(-1, columns, 3)

    size = max(BLOCK // columns, 1)
    sheets = [in_blocks(rows, partial(band, sheet), size=size) for sheet in range(len(normal_map))]
    return ImageField(sheets, projection)


def draw(
    field: Field,
    projection: Projection,
    sheets: Sequence[Array],
    finish: Callable[[Floats], Array],
    *,
    to_tangent_space: bool = False,
) -> None:
    """Fill the sheets, which start as zeros. `finish` turns the field's values into stored pixels."""
    rows, columns, channels = sheets[0].shape
    sampler = field.pixel_sampler((2 * np.pi / (projection.equator * columns),) * 2)
    precision = np.float64 if to_tangent_space else decoded(sheets[0][:0]).dtype
    u, all_v = pixel_middles(columns).astype(precision), pixel_middles(rows).astype(precision)[:, None]

    def band(sheet: int, block: slice) -> Array:
        v = all_v[block]
        values = sampler(projection.directions(sheet, u, v))
        if to_tangent_space:
            values = dot(projection.axes(sheet, u, v), values[:, None])
        pixels = finish(values).reshape(-1, columns, channels)
        if projection.name == "FISHEYE":
            pixels[~projection.covers(u, v)] = 0
        for channel in range(channels):  # far quicker than NumPy's own order
            sheets[sheet][block, :, channel] = pixels[..., channel]
        return np.empty((len(v), 0))

    for sheet in range(len(sheets)):
        in_blocks(rows, partial(band, sheet), size=max(2 * BLOCK // columns, 1), task="converting")


def lat_lon_image(field: Field, rows: int, centre: float = 0.0, dtype: DTypeLike = np.float32) -> Array:
    """Return the field's channels as the pixels of a whole map, with this longitude in the middle."""
    projection, columns, names = projection_named("EQUIRECT", centre), 2 * rows, field.channels
    sampler = field.row_sampler((np.pi / rows,) * 2)
    u, all_v = pixel_middles(columns).astype(np.float32), pixel_middles(rows).astype(np.float32)[:, None]
    pixels = np.empty((rows, columns, len(names)), dtype)

    def band(block: slice) -> None:
        # Towards a pole the pixels crowd, so a costly field is sampled only as finely as on the equator.
        widest = float(np.sin(np.pi * all_v[block]).max())
        stride = stride_for(columns, 1 / widest) if field.is_costly else 1
        spacing = widest * stride * np.pi / rows
        values = sampler(
            projection.directions(0, u[::stride], all_v[block]), Rows(columns // stride, spacing)
        )
        for channel, name in enumerate(names):
            found = values[name].reshape(-1, columns // stride)
            if stride > 1:
                found = np.clip(refined(found, columns), *field.bounds[name])
            pixels[block, :, channel] = encoded(found, dtype)

    list(each_block(rows, band, size=max(2 * BLOCK // columns, 1), task="converting"))
    return pixels


def gradient_image(values: Floats) -> Floats:
    """Return the gradient of a whole lat/lon image along the sphere, as x, y and z at each pixel."""
    rows, columns = values.shape
    latitudes = ((pixel_middles(rows) - 0.5) * np.pi).astype(np.float32)[:, None]
    longitudes = ((pixel_middles(columns) - 0.5) * 2 * np.pi).astype(np.float32)
    cos, sin, result = np.cos(longitudes), np.sin(longitudes), np.empty((rows, columns, 3), np.float32)
    # Beyond a pole, a meridian goes on at the opposite longitude.
    beyond = np.roll(values[[0, -1]], columns // 2, axis=1)
    continued = np.concatenate([beyond[:1], values, beyond[1:]])

    def band(block: slice) -> None:
        own, up, across = values[block], np.sin(latitudes[block]), np.cos(latitudes[block])
        east = (np.roll(own, -1, axis=1) - np.roll(own, 1, axis=1)) * (columns / (4 * np.pi) / across)
        north = (continued[2:][block] - continued[:-2][block]) * (rows / (2 * np.pi))
        result[block, :, 0] = -east * sin - north * up * cos
        result[block, :, 1] = east * cos - north * up * sin
        result[block, :, 2] = north * across

    list(each_block(rows, band, size=max(BLOCK // columns, 1)))
    return result
