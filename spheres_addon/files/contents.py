"""This module lists what a file holds, so that a user can choose from it."""

from pathlib import Path

from .cache import KEPT_FILES, cached_by_file
from .decoding import AS_IT_SEEMS, Reading
from .grids.netcdf import is_netcdf, variable_names
from .tabular.tables import open_any_table
from .vector.features import POINT_FILES, read_markers
from .vector.geojson import has_geometries


@cached_by_file(KEPT_FILES)
def names_in(setting: str, file: Path, reading: Reading = AS_IT_SEEMS) -> list[str]:
    """Return a table's columns, the properties of points, or a grid's variables."""
    what = f"{setting} {str(file)!r}"
    if has_geometries(file):
        return list(read_markers(setting, file, reading).properties.names)
    if file.suffix.lower() in POINT_FILES:
        return list(filter(None, open_any_table(what, file, reading).names))
    return variable_names(what, file) if is_netcdf(file) else []
