"""This module opens one slice of one variable of a NetCDF file as a grid."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from ...errors import SphereError
from ...mesh.arrays import Floats
from .grid import OpenGrid, Quantity
from .libraries import library
from .netcdf_mappings import body_radius_of
from .netcdf_places import Placer, geographic_kind, mapping_of
from .netcdf_variables import Variable, is_numeric, named_by, text_of, values_of, variables_in
from .slices import Dimension, Layer, indices_of, time_of, variable_of

_CLASSIC, _HDF5 = b"CDF", b"\x89HDF"


def is_netcdf(file: Path) -> bool:
    with file.open("rb") as start:
        return start.read(4).startswith((_CLASSIC, _HDF5))


@contextmanager
def open_netcdf(what: str, file: Path, layer: Layer) -> Iterator[OpenGrid]:
    try:
        # The library would take a relative path that looks like a URL for one.
        with library(what, "netCDF4").Dataset(file.absolute()) as dataset:
            variables = dict(variables_in(dataset))
            stored_bytes = sum(
                each.size * each.dtype.itemsize for each in variables.values() if is_numeric(each)
            )
            if dataset.disk_format == "NETCDF3" and stored_bytes > file.stat().st_size:
                raise SphereError(f"{what} is cut short: download it again")  # the library would read zeros
            yield _opened(what, variables, layer)
    except UnicodeError:
        raise SphereError(
            f"{what} has a name that NetCDF cannot read: rename it with plain letters"
        ) from None
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SphereError(f"{what} is cut short or damaged: download it again ({reason})") from None


def _opened(what: str, variables: Mapping[str, Variable], layer: Layer) -> OpenGrid:
    variable = variables[variable_of(what, layer, _grid_names(what, variables))]
    if not variable.size:
        raise SphereError(f"{what} has no values in {variable.name}: one of its dimensions is empty")
    for name in "scale_factor", "add_offset":
        if isinstance(variable.__dict__.get(name), str):  # the library would fail, or leave the values packed
            raise SphereError(f"{what} has text as the {name} of {variable.name}: save it as a number")
    placer = Placer(what, variable, variables)
    cells, (row_name, column_name), column_order = placer.placement()
    further = [
        _dimension(name, size, placer.coordinate_of(name))
        for name, size in zip(variable.dimensions, variable.shape, strict=True)
        if name not in (row_name, column_name)
    ]
    time = time_of(what, layer, further) if layer.is_series else None
    indices = indices_of(what, layer, [each for each in further if each != time])
    row_axis, column_axis = map(variable.dimensions.index, (row_name, column_name))

    def read_rows(rows: slice, at: Mapping[str, int] | None = None) -> Floats:
        wanted = {**indices, **(at or {}), row_name: rows, column_name: slice(None)}
        values = values_of(variable, tuple(wanted[name] for name in variable.dimensions), np.float32)
        values = values if row_axis < column_axis else values.T
        return values if column_order is None else values[:, column_order]

    chunks = variable.chunking()
    quantity = Quantity(
        variable.name,
        text_of(variable, "units"),
        _is_depth(variable),
        body_radius_of(mapping_of(variable, variables)),
    )
    steps = [partial(read_rows, at={time.name: step}) for step in range(time.size)] if time else []
    return OpenGrid(cells, quantity, read_rows, chunks[row_axis] if isinstance(chunks, list) else 1, steps)


def _grid_names(what: str, variables: Mapping[str, Variable]) -> list[str]:
    """Return the names of the variables that hold values, and not the places or the bounds of others."""
    helpers = {
        id(helper)
        for each in variables.values()
        for attribute in ("bounds", "climatology")
        for helper in named_by(each, attribute, variables)
    }
    names = [
        name
        for name, each in variables.items()
        if each.ndim > 1 and is_numeric(each) and id(each) not in helpers
        if not (geographic_kind(each) or name.endswith(("_bnds", "_bounds")))
    ]
    if not names:
        raise SphereError(
            f"{what} has no variable with rows and columns: "
            "remap it to a grid, or save it as a CSV with lat and lon"
        )
    return names


def _is_depth(variable: Variable) -> bool:
    if positive := text_of(variable, "positive"):
        return positive.lower() == "down"
    return text_of(variable, "standard_name").startswith("sea_floor_depth")


def _dimension(name: str, size: int, coordinate: Variable | None) -> Dimension:
    if coordinate is None:
        return Dimension(name, size)
    axis, units = text_of(coordinate, "axis"), text_of(coordinate, "units")
    if axis == "T" or " since " in units:
        return Dimension(name, size, ("time",))
    aliases = ("depth", "level", "height") if axis == "Z" or text_of(coordinate, "positive") else ()
    return Dimension(name, size, aliases, lambda index: f"{values_of(coordinate)[index]:g} {units}".strip())
