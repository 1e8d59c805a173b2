"""This module reads georeferenced grids through rasterio.

Only local files are read, and only in formats that link to no others.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib import import_module
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SphereError
from ..mesh.arrays import Array, Floats, blocks
from ..projection.pixels import sample_bilinear
from .cache import cached_by_file

EARTH_RADIUS = 6_371_000.0
CELL_LIMIT = 1 << 28  # that are held at once
_DRIVERS = ["GTiff", "netCDF", "PDS", "PDS4", "ISIS2", "ISIS3", "JP2OpenJPEG"]
_OPTIONS = {
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",  # a side file could be of any format
    "GDAL_PAM_ENABLED": "NO",
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",  # for a label that names its data by a URL
    "GDAL_CACHEMAX": 128 << 20,
}


@dataclass(frozen=True, eq=False)
class Grid:
    """A grid has cells between parallels and meridians. Rows run from the south, and NaN is no data."""

    values: Floats
    west: float  # of its outer edge, in degrees
    south: float
    cell: tuple[float, float]  # its width and height
    name: str = ""
    unit: str = ""
    body_radius: float = EARTH_RADIUS

    @property
    def wraps(self) -> bool:
        return abs(self.values.shape[1] * self.cell[0] - 360) < self.cell[0] / 2


def read_array(what: str, file: Path) -> Array:
    try:
        array = np.load(file, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, OSError):
        raise SphereError(f"{what} is no array of numbers in NPY form, or is cut short") from None
    if (
        not isinstance(array, np.ndarray)
        or array.dtype.kind not in "fiub"
        or not 0 < array.size <= CELL_LIMIT
    ):
        raise SphereError(f"{what} must be one array of numbers, with from 1 to {CELL_LIMIT:,} of them")
    return np.array(array, np.float32)


def _rasterio(what: str) -> Any:
    try:
        for name in "rasterio.warp", "rasterio.windows":
            import_module(name)
    except ImportError:
        raise SphereError(
            f"{what} needs rasterio: install this package with its extra, [gis], "
            "or the extension that build_extension.py --with-gis makes"
        ) from None
    return import_module("rasterio")


@contextmanager
def _opened(what: str, name: str, **options: str) -> Iterator[Any]:
    rasterio = _rasterio(what)
    with (
        rasterio.Env(**_OPTIONS),
        warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning),
    ):
        try:
            dataset = rasterio.io.DatasetReader(name, driver=_DRIVERS, **options)
        except rasterio.errors.RasterioError as error:
            raise SphereError(
                f"{what} is no GeoTIFF, NetCDF, PDS or ISIS grid, or is cut short: {error}"
            ) from None
        try:
            with dataset:
                yield dataset
        except rasterio.errors.RasterioError as error:
            raise SphereError(f"{what} is cut short or damaged: {error.__cause__ or error}") from None


def warnings_as_image(what: str, file: Path) -> list[str]:
    """Return warnings of what reading the file as an image gets wrong. Without rasterio, there are none."""
    if file.suffix.lower() in (".tif", ".tiff", ".jp2"):
        with suppress(SphereError), _opened(what, str(file)) as dataset:
            if dataset.crs or not dataset.transform.is_identity:
                return [f"{what} is georeferenced, which only elevation heeds: give it as elevation"]
            if dataset.driver != "GTiff" and dataset.dtypes[0] == "int16":
                return [f"{what} is signed JPEG 2000, which Blender misreads: convert it to TIFF"]
    return []


def _variables_in(what: str, file: Path) -> dict[str, str]:
    """Return what to open for each variable, by its name."""
    with _opened(what, str(file)) as dataset:
        if dataset.driver == "netCDF":
            listed = dataset.tags(ns="SUBDATASETS")
            found = {text.rsplit(":", 1)[1]: text for key, text in listed.items() if key.endswith("_NAME")}
            if found:
                return found
            if dataset.count:
                return {dataset.tags(1).get("NETCDF_VARNAME", ""): str(file)}
        return dict.fromkeys([each for each in dataset.descriptions if each] or [""], str(file))


def _check_classic_netcdf_size(what: str, file: Path, sources: Iterable[str]) -> None:
    """Refuse a classic NetCDF file that is cut short, since its library would read zeros."""
    with file.open("rb") as start:
        is_classic = start.read(3) == b"CDF"
    if is_classic and sum(_bytes_in(what, each) for each in sources) > file.stat().st_size:
        raise SphereError(f"{what} is cut short")


def _variable(what: str, file: Path, setting: str, field: str) -> tuple[str, str]:
    """Return what to open, and the variable's name."""
    found = _variables_in(what, file)
    _check_classic_netcdf_size(what, file, found.values())
    names = [name for name in found if not name.endswith(("_bnds", "_bounds"))]
    if not field and len({found[name] for name in names}) == 1:
        return found[names[0]], names[0] if len(names) == 1 else ""
    for name in sorted(names, key=lambda name: name != field):
        if field and name.casefold() == field.casefold():
            return found[name], name
    problem = f"has no variable {field!r}" if field else "has several variables"
    raise SphereError(f"{what} {problem}: {setting}_field can be {', '.join(names) or 'left out'}")


def _bytes_in(what: str, name: str) -> int:
    with _opened(what, name) as dataset:
        return sum(dataset.width * dataset.height * np.dtype(each).itemsize for each in dataset.dtypes)


@cached_by_file(3)
def read_grid(setting: str, file: Path, field: str, band: int, finest: float) -> Grid:
    """Read a grid.

    Where the file's cells are smaller than `finest` degrees, they are averaged to about that.
    """
    what = f"{setting} {str(file)!r}"
    source, name = _variable(what, file, setting, field)
    with _opened(what, source, OVERVIEW_LEVEL="NONE") as dataset:  # an overview may be picked, or be a link
        dataset.read(1, window=((dataset.height - 1, dataset.height), (0, 1)))  # a cut file fails at once
        if field and name in dataset.descriptions:
            band = dataset.descriptions.index(name) + 1
        if band > dataset.count:
            raise SphereError(f"{what} has no band {band}: data_band can be from 1 to {dataset.count}")
        body = _body_radius(dataset.crs)
        grid = _read(what, dataset, band, finest, body)
        values = grid.values
        values *= dataset.scales[band - 1]
        values += dataset.offsets[band - 1]
        unit = dataset.units[band - 1] or dataset.tags(band).get("units", "")
        return replace(grid, name=name, unit=unit, body_radius=body)


def _body_radius(crs: Any) -> float:
    """Return the mean radius of the body that the coordinate system describes."""
    found = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.e+]+),([\d.e+]+)', crs.to_wkt() if crs else "")
    radius = float(found[1]) * (1 - 1 / (3 * float(found[2]) or np.inf)) if found else EARTH_RADIUS
    return EARTH_RADIUS if abs(radius / EARTH_RADIUS - 1) < 0.002 else radius


def _in_degrees(what: str, dataset: Any) -> tuple[float, float, float, float] | None:
    """Return the first cell's corner and the steps across and down, or None if it is no lat/lon grid."""
    step_x, skew_x, x, skew_y, step_y, y = dataset.transform[:6]
    crs = dataset.crs
    is_turned = skew_x or skew_y
    is_on_earth = (
        max(abs(y), abs(y + step_y * dataset.height)) <= 90 + abs(step_y)
        and abs(step_x) * (dataset.width - 2) <= 360
    )
    if dataset.transform.is_identity or not (crs or (is_on_earth and not is_turned)):
        raise SphereError(f"{what} has no georeference: give a whole lat/lon picture as height_map")
    if not is_turned and (not crs or crs.is_geographic):
        if not is_on_earth:
            raise SphereError(f"{what} has latitudes past 90: are its axes swapped?")
        return x, y, step_x, step_y
    terms = crs.to_dict()
    if is_turned or terms.get("proj") != "eqc" or not (radius := terms.get("R") or terms.get("a")):
        return None
    down = np.degrees(crs.linear_units_factor[1] / radius)  # a planet's map, in metres
    across = down / np.cos(np.radians(terms.get("lat_ts", 0)))
    x, y = (x - terms.get("x_0", 0)) * across, (y - terms.get("y_0", 0)) * down
    return x + terms.get("lon_0", 0), y + terms.get("lat_0", 0), step_x * across, step_y * down


def _read(what: str, dataset: Any, band: int, finest: float, body_radius: float) -> Grid:
    rasterio = _rasterio(what)
    placed = _in_degrees(what, dataset)
    width = dataset.width
    if placed:
        cell = np.abs(placed[2:])
        width = min(width, round(360 / cell[0]))  # the date line may be there twice
    else:
        per_unit = (
            1 if dataset.crs.is_geographic else np.degrees(dataset.crs.linear_units_factor[1] / body_radius)
        )
        cell = np.abs(dataset.res) * per_unit
    size = np.array([width, dataset.height])
    reduced_size = np.maximum(np.ceil(size * cell / (finest or 1)), np.minimum(size, 16))
    columns, rows = np.where(finest > 1.5 * cell, reduced_size, size).astype(int).tolist()
    if columns * rows > CELL_LIMIT:
        raise SphereError(f"{what} would need {columns * rows:,} cells at once; the limit is {CELL_LIMIT:,}")
    options = {
        "window": rasterio.windows.Window(0, 0, width, dataset.height),
        "out_shape": (rows, columns),
        "resampling": rasterio.enums.Resampling.average,
    }
    values = dataset.read(band, out_dtype=np.float32, **options)
    if (nodata := dataset.nodatavals[band - 1]) is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(nodata)] = np.nan
    elif rasterio.enums.MaskFlags.all_valid not in dataset.mask_flag_enums[band - 1]:
        values[dataset.read_masks(band, **options) == 0] = np.nan
    values[np.isinf(values)] = np.nan
    across, down = width / columns, dataset.height / rows
    if placed is None:
        try:
            return _unprojected(rasterio, dataset, values, float(cell.min()) * min(across, down))
        except (rasterio.errors.CRSError, import_module("rasterio._err").CPLE_BaseError) as error:
            raise SphereError(
                f"{what} reaches beyond the globe in its projection: convert it to lat/lon ({error})"
            ) from None
    x, y, step_x, step_y = placed
    west, south = min(x, x + step_x * width), min(y, y + step_y * dataset.height)
    values = values[:: 1 if step_y > 0 else -1, :: 1 if step_x > 0 else -1]
    return Grid(values, west, south, (abs(step_x) * across, abs(step_y) * down))


def _unprojected(rasterio: Any, dataset: Any, values: Floats, cell: float) -> Grid:
    """Resample a projected grid on to the parallels and meridians of the file's own body."""
    terms = {
        key: value
        for key, value in dataset.crs.to_dict().items()
        if key in ("R", "a", "b", "rf", "ellps", "datum")
    }
    lat_lon = rasterio.crs.CRS.from_dict(proj="longlat", **terms or {"datum": "WGS84"})
    west, south, east, north = rasterio.warp.transform_bounds(
        dataset.crs, lat_lon, *dataset.bounds, densify_pts=200
    )
    if cell * max(values.shape) > 100 or not np.isfinite([west, south, east, north]).all():
        west, south, east, north = -180, -90, 180, 90  # its corners may be off the globe
    span = (east - west) % 360 or 360
    widest = np.cos(np.radians(np.clip(0, south, north)))
    rows, columns = (max(ceil(each / cell), 1) for each in (north - south, span * widest))
    result = np.empty(rows * columns, np.float32)
    step_x, step_y = span / columns, (north - south) / rows
    to_pixels = (
        np.reshape((~dataset.transform)[:6], (2, 3)) * (np.array(values.shape) / dataset.shape)[::-1, None]
    )
    # GDAL's warper is not used, since it fails in a Blender that is linked to another GDAL, as Debian's is.
    for block in blocks(len(result)):
        row, column = np.divmod(np.arange(block.start, block.stop), columns)
        longitudes = (west + (column + 0.5) * step_x + 180) % 360 - 180
        latitudes = south + (row + 0.5) * step_y
        places = rasterio.warp.transform(lat_lon, dataset.crs, longitudes, latitudes)
        places = np.nan_to_num(places, nan=1e30, posinf=1e30, neginf=1e30)
        x, y = to_pixels[:, :2] @ places + to_pixels[:, 2:]
        result[block] = sample_bilinear(values, x, y, wraps=False)
    return Grid(result.reshape(rows, columns), west, south, (step_x, step_y))
