"""These functions convert arrays between latitude and longitude in degrees, position and UV.

They work in double precision.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SphereError
from ..mesh.arrays import Floats
from .coordinates import directions, lat_lon, signed_scale
from .frame import MapFrame, mercator_v


def checked_lat_lon(latitude: ArrayLike, longitude: ArrayLike) -> tuple[Floats, Floats]:
    north, east = np.broadcast_arrays(np.asarray(latitude, float), np.asarray(longitude, float))
    if (bad := north[~(np.abs(north) <= 90)]).size:
        raise SphereError(
            f"latitude must be from -90 to 90, not {bad[0]:g}: are latitude and longitude swapped?"
        )
    if (bad := east[~((east >= -180) & (east <= 360))]).size:
        raise SphereError(f"longitude must be from -180 to 360, not {bad[0]:g}")
    return north, east


def _rows(name: str, values: ArrayLike, width: int) -> Floats:
    rows = np.asarray(values, float)
    if rows.shape[-1:] != (width,) or not np.isfinite(rows).all():
        raise SphereError(f"{name} must be finite, with {width} numbers along the last axis")
    return rows


def _factors(axis_scale: ArrayLike, inside: bool) -> Floats:
    factors = _rows("axis_scale", axis_scale, 3)
    if not (factors > 0).all():
        raise SphereError("axis_scale must be 3 numbers above 0")
    return signed_scale(factors, inside)


def _is_mercator(uv_layout: str) -> bool:
    if uv_layout.upper() not in ("EQUIRECT", "MERCATOR"):
        raise SphereError(f"uv_layout must be EQUIRECT or MERCATOR, not {uv_layout!r}")
    return uv_layout.upper() == "MERCATOR"


def lat_lon_to_position(
    latitude: ArrayLike,
    longitude: ArrayLike,
    *,
    radius: ArrayLike = 1.0,
    axis_scale: ArrayLike = (1, 1, 1),
    inside: bool = False,
) -> Floats:
    """Return points of shape (..., 3) in the sphere's own space."""
    unit = directions(*checked_lat_lon(latitude, longitude))
    return unit * np.asarray(radius, float)[..., None] * _factors(axis_scale, inside)


def position_to_lat_lon(
    position: ArrayLike, *, axis_scale: ArrayLike = (1, 1, 1), inside: bool = False
) -> tuple[Floats, Floats]:
    """Return latitudes and longitudes. Longitudes are from −180 to 180, and 0 at a pole."""
    points = _rows("position", position, 3)
    if not points.any(axis=-1).all():
        raise SphereError("the centre has no latitude and longitude")
    return lat_lon(points / _factors(axis_scale, inside))


def lat_lon_to_uv(
    latitude: ArrayLike, longitude: ArrayLike, *, map_center: float = 0.0, uv_layout: str = "EQUIRECT"
) -> Floats:
    """Return UVs of shape (..., 2), from 0 to 1."""
    north, east = checked_lat_lon(latitude, longitude)
    u, v = 0.5 + (east - map_center) / 360, 0.5 + north / 180
    return np.stack([np.where(u == 1, 1, u % 1), mercator_v(v) if _is_mercator(uv_layout) else v], axis=-1)


def uv_to_lat_lon(
    uv: ArrayLike, *, map_center: float = 0.0, uv_layout: str = "EQUIRECT"
) -> tuple[Floats, Floats]:
    """Return latitudes and longitudes. The u coordinate may pass 1, as it does at a wrapped seam."""
    u, v = np.moveaxis(_rows("uv", uv, 2), -1, 0)
    if not ((v >= 0) & (v <= 1)).all():
        raise SphereError("v must be from 0 to 1")
    frame = MapFrame(map_center, _is_mercator(uv_layout))
    east = frame.longitude(u)
    return frame.latitude(v), east - 360 * np.round(east / 360)


def position_to_uv(
    position: ArrayLike,
    *,
    axis_scale: ArrayLike = (1, 1, 1),
    inside: bool = False,
    map_center: float = 0.0,
    uv_layout: str = "EQUIRECT",
) -> Floats:
    place = position_to_lat_lon(position, axis_scale=axis_scale, inside=inside)
    return lat_lon_to_uv(*place, map_center=map_center, uv_layout=uv_layout)


def uv_to_position(
    uv: ArrayLike,
    *,
    radius: ArrayLike = 1.0,
    axis_scale: ArrayLike = (1, 1, 1),
    inside: bool = False,
    map_center: float = 0.0,
    uv_layout: str = "EQUIRECT",
) -> Floats:
    place = uv_to_lat_lon(uv, map_center=map_center, uv_layout=uv_layout)
    return lat_lon_to_position(*place, radius=radius, axis_scale=axis_scale, inside=inside)
