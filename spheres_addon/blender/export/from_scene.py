"""Exports a sphere of the open file, which is left as it was. The work is done on copies."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection, Object

from ...errors import SphereError, warn
from ...files.paths import filled, identity
from ...files.writing import check_writable, protecting
from ...outputs.assets import Asset
from ...outputs.formats import format_of
from ...outputs.levels import levels_of
from ..images.datablocks import resolved
from ..state import stored
from ..state.assembly import Assembly
from ..state.reconciler import create
from .exporting import Level, export
from .user_edits import UserEdits

_KINDS = "objects", "meshes", "materials", "images", "node_groups", "cameras", "collections", "scenes"


def export_sphere(root: Object, template: Path, asset: Asset, bake: int) -> list[Path]:
    """`template` may hold `{lod}` and `{part}`. Returns the files."""
    original, name, sphere = Assembly.of(root), root.name, stored.as_built(root)
    if stored.as_accepted(root) != sphere:
        warn("the changes that wait for Rebuild are not exported")
    asset.check_output(template, sphere)
    spheres = levels_of(replace(sphere, bake=bake) if bake else sphere, asset.lods)
    files = asset.files(lambda words: Path(filled(str(template), words)))
    inputs = check_outputs(root, files)
    work = UserEdits(original, format_of(template))
    for path, (numbers, half) in files.items():
        with protecting(inputs), _temporary_collection(original) as collection:
            levels = []
            for number in numbers:
                built = work.as_exported(spheres[number])
                level_name = name + f"_LOD{number}" * (asset.lods > 1 or "{lod}" in str(template))
                levels.append(Level(built, create(built, level_name, collection, root.matrix_world.copy())))
                work.carry_to(levels[-1], number)
            export(levels, name, path, asset, collection, half)
    return list(files)


def check_outputs(root: Object, paths: Iterable[Path]) -> dict[Path, str]:
    """Returns the files that none may replace, each with the words that say what it is."""
    sphere = stored.as_accepted(root)
    named = (
        (key, file) for key, text in sphere.paths().items() for file in sphere.files(key, resolved(text))
    )
    inputs = {file: f"the {key} of {root.name!r}" for key, file in named}
    inputs |= {Path(bpy.data.filepath): "the open file"} if bpy.data.filepath else {}
    for path in paths:
        check_writable(path)
        for file, use in inputs.items():
            if identity(file) == identity(path):
                raise SphereError(f"{str(path)!r} is {use}: choose another file")
    return inputs


@contextmanager
def _temporary_collection(original: Assembly) -> Iterator[Collection]:
    """A collection that goes again, with all that is made meanwhile. The originals lend their names."""
    before = {block for kind in _KINDS for block in getattr(bpy.data, kind)}
    objects = original.objects.values()
    names = {
        each: each.name for each in (*objects, *(obj.data for obj in objects)) if each and not each.library
    }
    try:
        for block in names:
            block.name = f"~{block.session_uid}"
        collection = bpy.data.collections.new("Spheres Export")
        bpy.context.scene.collection.children.link(collection)
        yield collection
    finally:
        bpy.data.batch_remove(
            [block for kind in _KINDS for block in getattr(bpy.data, kind) if block not in before]
        )
        for block, name in names.items():
            block.name = name
