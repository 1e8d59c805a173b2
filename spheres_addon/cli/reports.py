"""The report and the tile data are written as JSON."""

from pathlib import Path
from typing import Any

import numpy as np

from ..building.inputs import Inputs
from ..building.solids import narrowest_opening
from ..building.world_data import world_of
from ..fields.ground.climate import BIOMES
from ..fields.ground.relief_stack import all_sea
from ..files.writing import announce, write_text
from ..form.declaration import as_json
from ..looks.bodies.terrain import terrain_colors
from ..mesh import measures
from ..mesh.surface import Surface
from ..outputs.tiles import tile_corners, tiles_of
from ..projection.coordinates import directions
from ..settings.sphere import Sphere
from ..settings.stack import as_table
from ..settings.types.tile_types import Tiled

VERSION = 1


def shape_figures(sphere: Sphere) -> dict[str, float | None]:
    """Measure the bare shape, before fans, cuts, relief and scale. Only a whole one has a roundness."""
    shape = sphere.shape()
    is_round = sphere.is_round and shape.closed and not shape.hints.faceted
    return {
        "roundness": measures.roundness(shape) if is_round else None,
        "area_ratio": measures.area_ratio(shape),
    }


def counts_of(body: list[Surface]) -> dict[str, float | None]:
    faces, walls = sum(each.face_count for each in body), [each.hints.thinnest_wall for each in body]
    return {
        "vertices": sum(len(each.positions) for each in body),
        "faces": faces,
        "triangles": sum(len(each.corner_verts) for each in body) - 2 * faces,
        "thinnest_wall": min((each for each in walls if each is not None), default=None),
        "opening": narrowest_opening(each.hints.opening for each in body),
    }


def settings_in_report(sphere: Sphere) -> dict[str, Any]:
    """Return every setting and short name, and the layers as a job file has them."""
    return sphere.values() | {"layers": list(map(as_table, sphere.layers))}


def write_report(path: Path, entries: list[dict[str, Any]], failures: dict[str, str]) -> None:
    _write(path, {"version": VERSION, "spheres": entries, "failed": failures}, indent=2)


def write_tiles(path: Path, sphere: Tiled, inputs: Inputs) -> None:
    tiles, relief = tiles_of(sphere, inputs), inputs.relief or all_sea(sphere.steps())
    centres = directions(tiles.latitudes, tiles.longitudes)
    world = world_of(sphere, relief, centres)
    columns = {
        "id": tiles.ids,
        "position": tiles.positions,
        "latitude": tiles.latitudes,
        "longitude": tiles.longitudes,
        "area": tiles.areas,
        "neighbours": tiles.neighbours,
        **vars(world),
        "biome": np.array(BIOMES)[world.biome],
        "color": terrain_colors(sphere, relief, centres).astype(float).round(5),
    }
    if tiles.values is not None:
        columns["value"] = np.where(np.isnan(tiles.values), None, tiles.values.astype(object))  # type: ignore[call-overload]
    rows = [
        dict(zip(columns, row, strict=True))
        for row in zip(*(each.tolist() for each in columns.values()), strict=True)
    ]
    for row, corners in zip(rows, tile_corners(sphere, inputs), strict=True):
        row["corners"] = corners.tolist()
    for pentagon in (tiles.neighbours[:, -1] < 0).nonzero()[0]:
        rows[pentagon]["neighbours"].pop()
    _write(
        path,
        {"version": VERSION, "type": sphere.type_name, "settings": settings_in_report(sphere), "tiles": rows},
    )


def _write(path: Path, document: dict[str, Any], indent: int | None = None) -> None:
    write_text(path, as_json(document, indent=indent) + "\n")
    announce(f"Wrote {path}")
