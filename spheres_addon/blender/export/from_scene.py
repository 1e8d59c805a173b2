"""A sphere of the open file is exported from copies, so that the file is left as it was."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Object

from ...building.part import ROOT_KEY
from ...errors import SphereError, warn
from ...files.paths import filled, identity
from ...files.writing import check_writable, protecting
from ...looks.catalogue import look_of
from ...mesh.arrays import Floats
from ...outputs.assets import CHUNK, Asset, chunk_files
from ...outputs.formats import format_of
from ...outputs.levels import levels_of
from ...settings.sphere import Sphere
from ..images.painted import named_image
from ..materials.ramp_edits import edited_ramps_of
from ..paths import resolved
from ..state import stored
from ..state.assembly import Assembly
from ..state.edits import edits_of, listed
from ..state.reconciler import create
from .chunks import export_chunks
from .exporting import Level, export
from .scratch import scratch_collection
from .user_edits import UserEdits


def export_sphere(root: Object, template: Path, asset: Asset, bake: int) -> list[Path]:
    """Write the sphere, and return the files. `template` may hold `{lod}`, `{part}` and `{chunk}`."""
    original, name, sphere = Assembly.of(root), root.name, stored.as_built(root)
    if stored.as_accepted(root) != sphere:
        warn("the changes that wait for Rebuild are not exported")
    asset.check_output(template, sphere)
    spheres = levels_of(replace(sphere, bake=bake) if bake else sphere, asset.lods)
    if CHUNK in str(template):
        return _export_chunks(original, spheres, template, asset)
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
        with protecting(inputs), scratch_collection(list(original.objects.values())) as collection:
            levels = []
            for number in numbers:
                built = user_edits.as_exported(spheres[number])
                level_name = f"{name}_LOD{number}" if is_numbered else name
                levels.append(Level(built, create(built, level_name, collection, root.matrix_world.copy())))
                user_edits.carry_to(levels[-1], number)
            export(levels, name, path, asset, collection, half)
    return list(files)


def _export_chunks(original: Assembly, spheres: list[Sphere], template: Path, asset: Asset) -> list[Path]:
    root, first, origins = original.root, original.body[0], dict[str, Floats]()
    if edits := edits_of(root):
        warn(f"a chunk's own file is built from the settings, without {listed(edits)}")
    ramps = edited_ramps_of(first.active_material, look_of(spheres[0])) if first.active_material else {}
    planned = asset.files(lambda words: Path(filled(str(template), words)))
    files = [path for each in planned for path in chunk_files(each, spheres[0]).values()]
    with protecting(check_outputs(root, files)):
        for path, (numbers, _) in planned.items():
            is_numbered = asset.lods > 1 or "{lod}" in str(template)
            levels = {f"_LOD{number}" if is_numbered else "": spheres[number] for number in numbers}
            export_chunks(levels, root.name, path, asset, origins, ramps)
    return files


def check_outputs(root: Object, paths: Iterable[Path]) -> dict[Path, str]:
    """Refuse an output that is an input. Return the inputs, each with the words that say what it is."""
    sphere = stored.as_accepted(root)
    texts = {
        key: image.filepath if (image := named_image(sphere, key)) else text
        for key, text in sphere.paths().items()
    }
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
