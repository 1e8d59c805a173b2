"""One known formula, written in the forms that grids come in. Places are worked out without Spheres."""

from importlib import import_module
from typing import NamedTuple

import numpy as np
import pytest
from rendering import direction

netCDF4, rasterio = pytest.importorskip("netCDF4"), pytest.importorskip("rasterio")
NORTH, EAST = {"units": "degrees_north"}, {"units": "degrees_east"}


def metres(latitude, longitude):
    up = direction(latitude, longitude)
    return 5000 + 3000 * up[..., 2] + 1500 * up[..., 1] + 500 * up[..., 0]


def write_netcdf(path, variables, file_format="NETCDF4"):
    """Write variables, each given as its dimensions, its values as stored, and its attributes."""
    with netCDF4.Dataset(path, "w", format=file_format) as file:
        for name, (dimensions, values, attributes) in variables.items():
            values, dimensions, attributes = np.asarray(values), dimensions.split(), dict(attributes)
            for dimension, size in zip(dimensions, values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            variable = file.createVariable(
                name, values.dtype, dimensions, fill_value=attributes.pop("_FillValue", None)
            )
            variable.set_auto_maskandscale(False)
            variable.setncatts(attributes)
            variable[...] = values
    return str(path)


def write_tiff(path, values, transform, crs="EPSG:4326", **more):
    with rasterio.open(
        path, "w", "GTiff", *values.shape[::-1], 1, crs, transform, values.dtype, **more
    ) as file:
        file.write(values, 1)
    return str(path)


def on_parallels(latitudes, longitudes, values=None, **attributes):
    latitudes, longitudes = np.asarray(latitudes, float), np.asarray(longitudes, float)
    values = metres(latitudes[:, None], longitudes) if values is None else values
    return {
        "lat": ("lat", latitudes, NORTH),
        "lon": ("lon", longitudes, EAST),
        "v": ("lat lon", values, attributes),
    }


def with_axes(variables, order):
    """Return the variables with the values stored in this order of dimensions. `time` is a new one."""
    axes = [["lat", "lon", "time"].index(each) for each in order.split()]
    values = variables["v"][1]
    return variables | {"v": (order, (values[..., None] if len(axes) == 3 else values).transpose(axes), {})}


def curvilinear(latitudes, longitudes, values=None):
    values = metres(latitudes, longitudes) if values is None else values
    return {
        "nav_lat": ("y x", latitudes.astype("f4"), NORTH),
        "nav_lon": ("y x", longitudes.astype("f4"), EAST),
        "v": ("y x", values, {"coordinates": "nav_lon nav_lat"}),
    }


def unprojected(crs, x, y):
    x, y = np.broadcast_arrays(x, y)
    east, north = import_module("rasterio.warp").transform(
        crs, "+proj=longlat +R=6371000", x.ravel(), y.ravel()
    )
    return np.reshape(north, x.shape), np.reshape(east, x.shape)


def rotated(latitudes, longitudes, *, with_places=False):
    crs = "+proj=ob_tran +o_proj=longlat +o_lat_p=39.25 +lon_0=18 +R=6371000"
    places = unprojected(crs, longitudes, latitudes[:, None])
    pole = {"grid_north_pole_latitude": 39.25, "grid_north_pole_longitude": -162}
    variables = {
        "y": ("y", latitudes, {"units": "degrees", "standard_name": "grid_latitude"}),
        "x": ("x", longitudes, {"units": "degrees", "standard_name": "grid_longitude"}),
        "pole": ("", 0, {"grid_mapping_name": "rotated_latitude_longitude"} | pole),
    }
    return variables | (
        curvilinear(*places) if with_places else {"v": ("y x", metres(*places), {"grid_mapping": "pole"})}
    )


def mapped(crs, reach, unit="m", **mapping):
    steps = np.linspace(-reach, reach, 60)
    coordinates = steps / {"m": 1, "km": 1000, "rad": 35786000}[unit]
    return {
        "y": ("y", coordinates, {"units": unit}),
        "x": ("x", coordinates, {"units": unit}),
        "crs": ("", 0, mapping | {"earth_radius": 6371000.0}),
        "v": (
            "y x",
            metres(*unprojected(f"{crs} +R=6371000", steps, steps[:, None])),
            {"grid_mapping": "crs"},
        ),
    }


def ocean(rows=90, columns=120):
    """Return the places of a whole grid whose poles are moved, with two columns that go round again."""
    latitudes, longitudes = np.linspace(-89, 89, rows), np.arange(-1, columns + 1) * 360 / columns - 178.5
    return unprojected(
        "+proj=ob_tran +o_proj=longlat +o_lat_p=70 +lon_0=40 +R=6371000", longitudes, latitudes[:, None]
    )


def mapped_tiff(path, crs, transform, shape=(60, 60)):
    rows, columns = np.indices(shape) + 0.5
    return write_tiff(path, metres(*unprojected(crs, *(transform * (columns, rows)))), transform, crs)


def world_tiff(path, crs, half_width, half_height, is_on_globe):
    """Write a world map whose blank corners hold a value that must not show."""
    transform = rasterio.Affine(half_width / 90, 0, -half_width, 0, -half_height / 45, half_height)
    x, y = transform * (np.indices((90, 180))[::-1] + 0.5)
    inside, values = is_on_globe(x / half_width, y / half_height), np.full(x.shape, -9999.0)
    values[inside] = metres(*unprojected(crs, x[inside], y[inside]))
    return write_tiff(path, values, transform, crs, nodata=-9999)


class Form(NamedTuple):
    write: object  # takes a path
    latitudes: tuple = (-90, 90)  # a box that it covers
    longitudes: tuple = (-180, 180)
    outside: tuple | None = None  # a place that it does not cover


def nc(make, *box, file_format="NETCDF4"):
    return Form(lambda path: write_netcdf(path, make(), file_format), *box)


ROWS, COLUMNS = np.arange(-89, 90, 2.0), np.arange(-179, 180, 2.0)
GAUSSIAN = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(96)[0]))
MERCATOR = np.degrees(np.arctan(np.sinh(np.linspace(-2, 2, 90))))
EUROPE, AFRICA = ((35, 62), (-5, 30)), (0, 0)
R = 6371000
Affine = rasterio.Affine
FORMS = {
    "even": nc(lambda: on_parallels(ROWS, COLUMNS), file_format="NETCDF3_CLASSIC"),
    "north and east first": nc(lambda: on_parallels(ROWS[::-1], COLUMNS[::-1])),
    "on grid lines, 0 to 360": nc(lambda: on_parallels(np.arange(-90, 91, 2), np.arange(0, 361, 2))),
    "rolled": nc(lambda: on_parallels(ROWS, np.roll(COLUMNS, 70))),
    "gaussian": nc(lambda: on_parallels(GAUSSIAN[::-1], COLUMNS)),
    "uneven": nc(
        lambda: on_parallels(
            ROWS + 8 * np.sin(np.radians(4 * ROWS)), COLUMNS + 9 * np.sin(np.radians(COLUMNS))
        )
    ),
    "mercator rows": nc(lambda: on_parallels(MERCATOR, COLUMNS), (-73, 73), (-180, 180), (85, 0)),
    "lon, lat": nc(lambda: with_axes(on_parallels(ROWS, COLUMNS), "lon lat")),
    "lat, lon, time": nc(lambda: with_axes(on_parallels(ROWS, COLUMNS), "lat lon time")),
    "lon, lat, a region": nc(
        lambda: with_axes(on_parallels(range(5, 36), range(60, 90)), "lon lat"), (6, 34), (61, 88), (70, 20)
    ),
    "cut across its seam": nc(lambda: on_parallels(range(30, 70), np.r_[0:40, 340:360]), *EUROPE, (50, 180)),
    "stored in full": nc(lambda: curvilinear(*np.meshgrid(np.arange(-90, 91, 2.0), COLUMNS))),
    "rotated": nc(lambda: rotated(np.arange(-23.0, 22), np.arange(-28.0, 19)), *EUROPE, AFRICA),
    "rotated, with places": nc(
        lambda: rotated(np.arange(-23.0, 22), np.arange(-28.0, 19), with_places=True), *EUROPE, AFRICA
    ),
    "rotated, whole": nc(lambda: rotated(ROWS, COLUMNS)),
    "ocean": nc(lambda: curvilinear(*ocean())),
    "lambert": nc(
        lambda: mapped(
            "+proj=lcc +lat_1=35 +lat_2=65 +lat_0=50 +lon_0=10",
            3e6,
            "km",
            grid_mapping_name="lambert_conformal_conic",
            standard_parallel=[35.0, 65.0],
            latitude_of_projection_origin=50.0,
            longitude_of_central_meridian=10.0,
        ),
        *EUROPE,
        AFRICA,
    ),
    "polar": nc(
        lambda: mapped(
            "+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-45",
            3e6,
            grid_mapping_name="polar_stereographic",
            standard_parallel=70.0,
            latitude_of_projection_origin=90.0,
            straight_vertical_longitude_from_pole=-45.0,
        ),
        (66, 90),
        (-180, 180),
        (-80, 0),
    ),
    "geostationary": nc(
        lambda: mapped(
            "+proj=geos +h=35786000 +lon_0=-75 +sweep=x",
            3e6,
            "rad",
            grid_mapping_name="geostationary",
            perspective_point_height=35786000.0,
            longitude_of_projection_origin=-75.0,
            sweep_angle_axis="x",
        ),
        (-20, 20),
        (-95, -55),
        (0, 105),
    ),
    "grads from Paris": Form(
        lambda path: write_tiff(
            path,
            metres(0.9 * (74.5 - np.arange(45))[:, None], 2.33723 + 0.9 * (np.arange(60) - 19.5)),
            Affine(1, 0, -20, 0, -1, 75),
            "EPSG:4807",
        ),
        *EUROPE,
        (70, 0),
    ),
    "turned": Form(
        lambda path: mapped_tiff(
            path,
            "+proj=laea +lat_0=50 +lon_0=10 +R=6371000",
            Affine.rotation(30) * Affine(1e5, 0, -3e6, 0, -1e5, 3e6),
        ),
        *EUROPE,
        AFRICA,
    ),
    "mercator over the date line": Form(
        lambda path: mapped_tiff(path, "+proj=merc +R=6371000", Affine(1e5, 0, 17e6, 0, -1e5, 3e6)),
        (-20, 20),
        (160, 200),
        AFRICA,
    ),
    "equal-area cylinder": Form(
        lambda path: mapped_tiff(
            path, "+proj=cea +R=6371000", Affine(np.pi * R / 90, 0, -np.pi * R, 0, -R / 90, R), (180, 180)
        ),
        (-75, 75),
    ),
    "mollweide": Form(
        lambda path: world_tiff(
            path, "+proj=moll +R=6371000", R * 8**0.5, R * 2**0.5, lambda x, y: x * x + y * y < 1
        ),
        (-70, 70),
        (-160, 160),
    ),
}
