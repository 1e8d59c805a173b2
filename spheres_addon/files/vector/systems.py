"""A file may give its positions in a map projection. They become longitudes and latitudes here."""

import re
from importlib import import_module

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats

# These are in degrees from Greenwich, on datums that differ from WGS 84 by far less than a line's width.
_IN_DEGREES = re.compile(r"(?i).*(CRS:?8[34]|\b(4326|4269|4267|4258|4283|4167|4674|4490|4612|4979|7844))")
_WEB_MERCATOR = re.compile(r"(?is).*\b(3857|900913|102100)|PROJ.{0,40}(Pseudo.Mercator|Web.Mercator).*")
_PLAIN_WKT = re.compile(r'(?is)GEOG(CS|CRS)\[.*PRIMEM\["Greenwich".*UNIT\["degree".*')
_WEB_RADIUS = 6_378_137.0


def in_degrees(what: str, system: str, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the longitudes and latitudes. `system` is an EPSG code or WKT, and is empty for WGS 84."""
    if not system or _IN_DEGREES.fullmatch(system) or _PLAIN_WKT.fullmatch(system):
        return x, y
    if _WEB_MERCATOR.fullmatch(system):
        return np.degrees(x / _WEB_RADIUS), np.degrees(np.arctan(np.sinh(np.clip(y / _WEB_RADIUS, -50, 50))))
    name = found[1] if (found := re.match(r'\w+\["([^"]*)"', system)) else system[:80]
    try:
        systems, warp = import_module("rasterio.crs").CRS, import_module("rasterio.warp")
    except ImportError:
        raise SphereError(
            f"{what} has the crs {name!r}: save it in WGS 84, or install the extra [gis]"
        ) from None
    try:  # Only a code or WKT is taken, since the library would open a path or a URL.
        code = re.fullmatch(r"(?i).*EPSG\D+(?:[\d.]+[:/])?(\d{4,6})", system)
        source = systems.from_epsg(int(code[1])) if code else systems.from_wkt(system)
        east, north = warp.transform(source, systems.from_epsg(4326), x, y)
    except Exception:  # The library's errors have no common class.
        raise SphereError(f"{what} has the crs {name!r}, which cannot be placed: save it in WGS 84") from None
    return np.array(east), np.array(north)
