"""A NetCDF file names its map projection in a grid mapping, as the CF conventions lay down."""

from typing import Any

from ...errors import SphereError
from .grid import EARTH_RADIUS, earth_or
from .libraries import library
from .netcdf_variables import Variable, numbers_of, text_of
from .projected_cells import MapProjection

# These give PROJ's word for each of CF's.
_PROJECTIONS = {
    "albers_conical_equal_area": "aea",
    "azimuthal_equidistant": "aeqd",
    "geostationary": "geos",
    "lambert_azimuthal_equal_area": "laea",
    "lambert_conformal_conic": "lcc",
    "lambert_cylindrical_equal_area": "cea",
    "mercator": "merc",
    "orthographic": "ortho",
    "polar_stereographic": "stere",
    "sinusoidal": "sinu",
    "stereographic": "stere",
    "transverse_mercator": "tmerc",
}
_PARAMETERS = {
    "longitude_of_central_meridian": "lon_0",
    "longitude_of_projection_origin": "lon_0",
    "straight_vertical_longitude_from_pole": "lon_0",
    "latitude_of_projection_origin": "lat_0",
    "scale_factor_at_central_meridian": "k_0",
    "scale_factor_at_projection_origin": "k_0",
    "perspective_point_height": "h",
    "earth_radius": "R",
    "semi_major_axis": "a",
    "semi_minor_axis": "b",
    "inverse_flattening": "rf",
    "longitude_of_prime_meridian": "pm",
}


def body_radius_of(mapping: Variable | None) -> float:
    if mapping is None:
        return EARTH_RADIUS
    major = numbers_of(mapping, "earth_radius") or numbers_of(mapping, "semi_major_axis") or [EARTH_RADIUS]
    minor = numbers_of(mapping, "semi_minor_axis") or major
    flattening = 1 / ((numbers_of(mapping, "inverse_flattening") or [0])[0] or float("inf"))
    radius = major[0] * (1 - (flattening or 1 - minor[0] / major[0]) / 3) if major[0] > 0 else EARTH_RADIUS
    return earth_or(radius)


def projection_of(what: str, mapping: Variable, metres_per_unit: float) -> MapProjection:
    """Return the mapping's projection. Its false origin is in the unit of the file's coordinates."""
    crs, name = library(what, "rasterio.crs"), text_of(mapping, "grid_mapping_name")
    wkt = text_of(mapping, "crs_wkt") or text_of(mapping, "spatial_ref")
    if not wkt and name not in _PROJECTIONS:
        raise SphereError(f"{what} has the projection {name!r}, which is not known: convert it to lat/lon")
    try:
        with library(what, "rasterio").Env():  # without it, GDAL prints its errors
            system = (
                crs.CRS.from_wkt(wkt) if wkt else crs.CRS.from_dict(_terms(mapping, name, metres_per_unit))
            )
    except crs.CRSError:
        raise SphereError(
            f"{what} does not describe its projection fully in {mapping.name!r}: convert it to lat/lon"
        ) from None
    return MapProjection(what, system)


def _terms(mapping: Variable, name: str, metres_per_unit: float) -> dict[str, Any]:
    terms: dict[str, Any] = {"proj": _PROJECTIONS[name]}
    terms |= {term: numbers[0] for key, term in _PARAMETERS.items() if (numbers := numbers_of(mapping, key))}
    for key, term in ("false_easting", "x_0"), ("false_northing", "y_0"):
        terms[term] = sum(numbers_of(mapping, key)) * metres_per_unit
    if parallels := numbers_of(mapping, "standard_parallel"):
        is_conic = terms["proj"] in ("aea", "lcc")
        terms |= {"lat_1": parallels[0], "lat_2": parallels[-1]} if is_conic else {"lat_ts": parallels[0]}
    if terms.get("rf") == 0 or "b" in terms:  # a sphere's flattening has no inverse
        terms.pop("rf", None)
    if not terms.keys() & {"R", "a"}:
        terms["ellps"] = "WGS84"
    if name == "geostationary":
        sweeps_x = text_of(mapping, "sweep_angle_axis") == "x" or text_of(mapping, "fixed_angle_axis") == "y"
        terms["sweep"] = "x" if sweeps_x else "y"
    return terms
