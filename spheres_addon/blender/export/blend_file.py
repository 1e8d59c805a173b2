"""A .blend file holds the very objects of a sphere, with their nodes, settings and keys."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection
from mathutils import Matrix

from ...export.colliders import BodyMesh, colliders
from ...export.exporting import beside_half, warn_of_losses
from ...files.writing import replacing
from ...outputs.assets import Asset
from ...outputs.formats import BLEND
from ...part import COLLIDER, HALVES, Geometry, Part
from ...quiet import silenced
from ...writers.vertices import placed
from ..mesh import attributes
from ..state import stored
from ..state.assembly import Assembly
from ..state.reconciler import add_part
from ..state.scene.true_colors import show_true_colors


def write_blend(
    levels: Sequence[Assembly],
    name: str,
    path: Path,
    asset: Asset,
    collection: Collection | None,
    half: str = "",
) -> None:
    """Write the collection that holds the levels, or else the whole file. A `half` lies on its flat side."""
    finest = levels[0]
    looks = (part.look for part in finest.built.values())
    warn_of_losses(stored.as_built(finest.root), looks, len(levels), asset, BLEND)
    for each in levels if half else ():
        _lay_down(each, half)
    if asset.has_collider:
        _add_colliders(finest, name, asset)
    with replacing(path) as draft, silenced():
        scene = bpy.data.scenes.new(draft.stem) if collection else bpy.context.scene
        if stored.as_built(finest.root).traits.has_true_colors:
            show_true_colors(scene)
        if collection:
            scene.collection.children.link(collection)
            bpy.data.libraries.write(str(draft), {scene}, path_remap="ABSOLUTE")
        else:
            for image in bpy.data.images:
                if image.source in ("FILE", "TILED") and not image.packed_file:
                    image.pack()
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, relative_remap=False)


def _lay_down(assembly: Assembly, half: str) -> None:
    assembly.remove(beside_half(assembly.objects, half))
    obj = assembly.objects[half]
    obj.matrix_basis = Matrix.LocRotScale(None, None, obj.scale)  # The user may have moved it aside.
    assembly.root.matrix_basis @= Matrix.Diagonal((1, HALVES[half], HALVES[half], 1))


def _add_colliders(assembly: Assembly, name: str, asset: Asset) -> None:
    keys, body = {obj: key for key, obj in assembly.objects.items()}, []
    for obj in assembly.body:
        surface = attributes.read_surface(attributes.mesh_of(obj))
        matrix = np.eye(4) if obj == assembly.root else np.array(obj.matrix_basis)
        body.append(
            BodyMesh(keys[obj], obj.name, replace(surface, positions=placed(surface.positions, matrix)))
        )
    for number, (own_name, surface) in enumerate(colliders(body, name, asset)):
        add_part(assembly, Part(f"Collider{number}", COLLIDER, Geometry(partial(replace, surface))), own_name)
