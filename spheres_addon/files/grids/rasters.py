"""This module reads GeoTIFF and the planetary formats through rasterio, which brings GDAL.

Only formats that link to no others are read.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats
from .axes import Axis
from .cells import Cells
from .grid import EARTH_RADIUS, OpenGrid, Quantity
from .lat_lon_cells import LatLonCells
from .libraries import library
from .projected_cells import MapProjection, ProjectedCells, cells_on_map
from .slices import Slice, band_of, check_no_slice, variable_of

_DRIVERS = ["GTiff", "PDS", "PDS4", "ISIS2", "ISIS3", "JP2OpenJPEG"]
_OPTIONS = {
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",  # a side file could be of any format
    "GDAL_PAM_ENABLED": "NO",
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",  # for a label that names its data by a URL
    "GDAL_CACHEMAX": 64 << 20,
}


@contextmanager
def _opened(what: str, file: Path) -> Iterator[Any]:
    rasterio = library(what, "rasterio")
    with (
        rasterio.Env(**_OPTIONS),
        warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning),
    ):
        try:
            # An overview could be a link too, so pixels are only ever read at full size.
            dataset = rasterio.io.DatasetReader(str(file), driver=_DRIVERS)
        except (rasterio.errors.RasterioError, UnicodeError):
            raise SphereError(
                f"{what} is no GeoTIFF, NetCDF, PDS or ISIS grid, or is cut short: "
                "save a grid as GeoTIFF, and a table as CSV"
            ) from None
        try:
            with dataset:
                yield dataset
        except rasterio.errors.RasterioError as error:
            raise SphereError(f"{what} is cut short or damaged: {error.__cause__ or error}") from None


def warnings_as_image(what: str, file: Path) -> list[str]:
    """Return warnings of what reading the file as an image gets wrong. Without rasterio, there are none."""
    if file.suffix.lower() in (".tif", ".tiff", ".jp2"):
        with suppress(SphereError), _opened(what, file) as dataset:
            if dataset.crs or not dataset.transform.is_identity:
                return [f"{what} is georeferenced, which only elevation heeds: give it as elevation"]
            if dataset.driver != "GTiff" and dataset.dtypes[0] == "int16":
                return [f"{what} is signed JPEG 2000, which Blender misreads: convert it to TIFF"]
    return []


@contextmanager
def open_raster(what: str, file: Path, chosen: Slice) -> Iterator[OpenGrid]:
    with _opened(what, file) as dataset:
        dataset.read(1, window=((dataset.height - 1, dataset.height), (0, 1)))  # a cut file fails at once
        check_no_slice(what, chosen)
        index = band_of(what, chosen, dataset.count)
        names = list(dict.fromkeys(each for each in dataset.descriptions if each))
        if chosen.field:
            index = dataset.descriptions.index(variable_of(what, chosen, names))
        if dataset.dtypes[index].startswith("complex"):
            raise SphereError(f"{what} holds complex numbers: save their amplitude or their phase")
        projection = MapProjection(what, dataset.crs) if dataset.crs else None
        quantity = Quantity(
            name=dataset.descriptions[index] or "",
            unit=dataset.units[index] or dataset.tags(index + 1).get("units", ""),
            body_radius=projection.body_radius if projection else EARTH_RADIUS,
        )
        read_rows = partial(_read_rows, dataset, index + 1)
        bands = [partial(_read_rows, dataset, band) for band in dataset.indexes]
        yield OpenGrid(
            _cells_of(what, dataset, projection), quantity, read_rows, dataset.block_shapes[index][0], bands
        )


def _read_rows(dataset: Any, band: int, rows: slice) -> Floats:
    window = (rows.start, rows.stop), (0, dataset.width)
    values = dataset.read(band, window=window, out_dtype=np.float32)
    if [flag.name for flag in dataset.mask_flag_enums[band - 1]] != ["all_valid"]:
        values[dataset.read_masks(band, window=window) == 0] = np.nan
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    return values if (scale, offset) == (1, 0) else values * np.float32(scale) + np.float32(offset)


def _cells_of(what: str, dataset: Any, projection: MapProjection | None) -> Cells:
    step_x, skew_x, x, skew_y, step_y, y = dataset.transform[:6]
    rows, columns = dataset.shape
    if dataset.transform.is_identity and (dataset.gcps[0] or dataset.rpcs):
        raise SphereError(f"{what} is placed by control points: warp it on to a map first, as gdalwarp does")
    if dataset.transform.is_identity or dataset.transform.is_degenerate:
        raise SphereError(f"{what} has no georeference: give a whole lat/lon picture as height_map")
    is_turned = bool(skew_x or skew_y)
    if projection and is_turned:
        matrix = np.reshape(tuple(dataset.transform), (3, 3))
        return ProjectedCells(projection, Axis.even(0, rows, rows), Axis.even(0, columns, columns), matrix)
    down, across = Axis.even(y, y + step_y * rows, rows), Axis.even(x, x + step_x * columns, columns)
    if projection:
        return cells_on_map(what, projection, down, across)
    if is_turned or np.abs(down.centres).max() > 90 + abs(step_y) or np.abs(across.centres).max() > 720:
        raise SphereError(
            f"{what} has no georeference: its coordinates are not degrees, and it names no projection. "
            "Assign its coordinate system in a GIS"
        )
    return LatLonCells.checked(what, down, across)
