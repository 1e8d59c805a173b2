"""A sphere of the open file is exported from copies, so that the file is left as it was."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...errors import SphereError, listed, warn
from ...export.chunk_files import ChunkFiles
from ...export.exporting import export
from ...export.levels import Level
from ...files.paths import filled, identity
from ...files.writing import all_together, check_writable, protecting
from ...looks.bodies.catalogue import look_of
from ...outputs.assets import CHUNK, Asset, chunk_files
from ...outputs.formats import BLEND, format_of
from ...outputs.levels import levels_of
from ...part import ROOT_KEY
from ...settings.sphere import Sphere
from ..images.inputs import BLENDER_FILES, inputs_for
from ..images.painted import keep, named_images
from ..materials.ramp_edits import edited_ramps_of
from ..paths import resolved
from ..state import stored
from ..state.assembly import Assembly
from ..state.dials import as_posed
from ..state.edits import edits_of
from ..state.own_materials import warn_of_outdated_paint
from ..state.reconciler import create
from .blend_file import write_blend
from .exporters import write_model
from .scratch import scratch_collection
from .user_edits import UserEdits

Levels = dict[int, tuple[str, Sphere]]  # the name and the sphere of each level, by its number


def export_sphere(root: Object, template: Path, asset: Asset, bake: int) -> list[Path]:
    """Write the sphere, and return the files. `template` may hold `{lod}`, `{part}` and `{chunk}`."""
    original, name, sphere = Assembly.of(root), root.name, stored.as_built(root)
    if stored.has_pending_changes(root):
        warn("the changes that wait for Rebuild are not exported")
    asset.check_output(template, sphere)
    if format_of(template).support.nodes:
        keep(sphere)
    else:
        sphere = as_posed(root)
        warn_of_outdated_paint(original)
    spheres = levels_of(replace(sphere, bake=bake) if bake else sphere, asset.lods)
    if CHUNK in str(template):
        return _export_chunks(original, spheres, template, asset)
    user_edits = UserEdits(original, format_of(template), bake or sphere.bake)
    if {key for key, part in original.built.items() if part.geometry} - {ROOT_KEY} <= user_edits.deleted and (
        sphere.halves or sphere.in_chunks
    ):
        raise SphereError(f"all parts of {name!r} are deleted: press Rebuild to get them back")
    planned = asset.files(lambda words: Path(filled(str(template), words)))
    files = {
        path: (numbers, half) for path, (numbers, half) in planned.items() if half not in user_edits.deleted
    }
    inputs = check_outputs(root, files)
    with all_together(), protecting(inputs):
        for path, (numbers, half) in files.items():
            levels = {
                number: (
                    f"{name}_LOD{number}" if _is_numbered(template, asset) else name,
                    user_edits.as_exported(spheres[number], number),
                )
                for number in numbers
            }
            (_write_objects if format_of(path) is BLEND else _write_model)(
                original, user_edits, levels, path, asset, half
            )
    return list(files)


def _is_numbered(template: Path, asset: Asset) -> bool:
    return asset.lods > 1 or "{lod}" in str(template)


def _write_objects(
    original: Assembly, edits: UserEdits, levels: Levels, path: Path, asset: Asset, half: str
) -> None:
    name, copies = original.root.name, []
    with scratch_collection(list(original.objects.values())) as collection:
        for number, (level_name, sphere) in levels.items():
            copies.append(create(sphere, level_name, collection, original.root.matrix_world.copy()))
            edits.carry_to_objects(copies[-1], sphere, number)
        write_blend(copies, name, path, asset, collection, half)


def _write_model(
    original: Assembly, edits: UserEdits, levels: Levels, path: Path, asset: Asset, half: str
) -> None:
    matrix = np.array(original.root.matrix_world)
    built = [
        Level.built(inputs_for(sphere), name, number, matrix) for number, (name, sphere) in levels.items()
    ]
    with scratch_collection() as collection:
        for level in built:
            edits.carry_to(level, collection)
    _export(built, original.root.name, path, asset, half)


def _export(levels: list[Level], name: str, path: Path, asset: Asset, half: str = "") -> None:
    units = bpy.context.scene.unit_settings
    metres = 1.0 if units.system == "NONE" else units.scale_length
    export(levels, name, path, asset, write_model, half=half, metres_per_unit=metres)


def _export_chunks(original: Assembly, spheres: list[Sphere], template: Path, asset: Asset) -> list[Path]:
    root, first = original.root, original.body[0]
    if edits := edits_of(root):
        warn(f"a chunk's own file is built from the settings, without {listed(edits)}")
    ramps = edited_ramps_of(first.active_material, look_of(spheres[0])) if first.active_material else {}
    planned = asset.files(lambda words: Path(filled(str(template), words)))
    files = [path for each in planned for path in chunk_files(each, spheres[0]).values()]
    chunks = ChunkFiles(
        spheres, root.name, BLENDER_FILES, is_numbered=_is_numbered(template, asset), ramps=ramps
    )
    with protecting(check_outputs(root, files)), all_together():
        for path, (numbers, _) in planned.items():
            chunks.write(path, numbers, partial(_export, asset=asset))
    return files


def check_outputs(root: Object, paths: Iterable[Path]) -> dict[Path, str]:
    """Refuse an output that is an input. Return the inputs, each with the words that say what it is."""
    sphere = stored.as_accepted(root)
    texts = sphere.paths() | {key: image.filepath for key, image in named_images(sphere).items()}
    named = ((key, file) for key, text in texts.items() if text for file in sphere.files(key, resolved(text)))
    inputs = {file: f"the {key} of {root.name!r}" for key, file in named}
    if bpy.data.filepath:
        inputs[Path(bpy.data.filepath)] = "the open file"
    for path in paths:
        check_writable(path)
        for file, use in inputs.items():
            if identity(file) == identity(path):
                raise SphereError(f"{str(path)!r} is {use}: choose another file")
    return inputs
