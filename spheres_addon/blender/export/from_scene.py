"""A sphere of the open file is exported from copies, so that the file is left as it was."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Collection, Object

from ...building.part import ROOT_KEY
from ...errors import SphereError, warn
from ...files.paths import filled, identity
from ...files.writing import check_writable, protecting
from ...outputs.assets import Asset
from ...outputs.formats import format_of
from ...outputs.levels import levels_of
from ..paths import resolved
from ..state import stored
from ..state.assembly import Assembly
from ..state.reconciler import create
from .exporting import Level, export
from .user_edits import UserEdits

_KINDS = "objects", "meshes", "materials", "images", "node_groups", "cameras", "collections", "scenes"


def export_sphere(root: Object, template: Path, asset: Asset, bake: int) -> list[Path]:
    """Write the sphere, and return the files. `template` may hold `{lod}` and `{part}`."""
    original, name, sphere = Assembly.of(root), root.name, stored.as_built(root)
    if stored.as_accepted(root) != sphere:
        warn("the changes that wait for Rebuild are not exported")
    asset.check_output(template, sphere)
    spheres = levels_of(replace(sphere, bake=bake) if bake else sphere, asset.lods)
    user_edits = UserEdits(original, format_of(template))
    if {key for key, part in original.built.items() if part.geometry} - {ROOT_KEY} <= user_edits.deleted and (
        sphere.halves or sphere.in_chunks
    ):
        raise SphereError(f"all parts of {name!r} are deleted: press Rebuild to get them back")
    planned = asset.files(lambda words: Path(filled(str(template), words)))
    files = {
        path: (numbers, half) for path, (numbers, half) in planned.items() if half not in user_edits.deleted
    }
    inputs = check_outputs(root, files)
    is_numbered = asset.lods > 1 or "{lod}" in str(template)
    for path, (numbers, half) in files.items():
        with protecting(inputs), _temporary_collection(original) as collection:
            levels = []
            for number in numbers:
                built = user_edits.as_exported(spheres[number])
                level_name = f"{name}_LOD{number}" if is_numbered else name
                levels.append(Level(built, create(built, level_name, collection, root.matrix_world.copy())))
                user_edits.carry_to(levels[-1], number)
            export(levels, name, path, asset, collection, half)
    return list(files)


def check_outputs(root: Object, paths: Iterable[Path]) -> dict[Path, str]:
    """Refuse an output that is an input. Return the inputs, each with the words that say what it is."""
    sphere = stored.as_accepted(root)
    named = (
        (key, file) for key, text in sphere.paths().items() for file in sphere.files(key, resolved(text))
    )
    inputs = {file: f"the {key} of {root.name!r}" for key, file in named}
    if bpy.data.filepath:
        inputs[Path(bpy.data.filepath)] = "the open file"
    for path in paths:
        check_writable(path)
        for file, use in inputs.items():
            if identity(file) == identity(path):
                raise SphereError(f"{str(path)!r} is {use}: choose another file")
    return inputs


@contextmanager
def _temporary_collection(original: Assembly) -> Iterator[Collection]:
    """Yield a collection that is removed afterwards, with all that is made meanwhile.

    The originals are renamed for that time, so that their copies can have their names.
    """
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
