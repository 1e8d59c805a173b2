"""Solid view shows a material's active image and none of its nodes. A world gets a small picture for that."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Object

from ....errors import SphereError
from ....looks import recipes
from ....looks.bodies.terrain import TERRAIN_ATTRIBUTE
from ....looks.look import GeneratedImage
from ....mesh.arrays import Array, Floats
from ....projection.pixels import encoded
from ...images import datablocks
from ...materials.library import solid_view_node
from ...materials.ramp_edits import ramps_in
from ...mesh import attributes, fingerprint
from ...mesh.writers import UV_LAYER
from ...nodes import ownership
from ...transaction import NewBlocks
from .. import stored
from ..assembly import Assembly
from .window import show_textures

_MOST_ROWS = 256
_REST = 0.25  # seconds
_MOST_CORNERS = 400_000  # that are read


def refresh_later(root: Object) -> None:
    """Draw it once a slider rests, or in the background at the next save, since it would slow each step."""
    if not bpy.app.background:
        _refresh_soon()
        return
    body = root if root.type == "MESH" else next(iter(Assembly.of(root).body), root)
    tree: Any = body.active_material and body.active_material.node_tree
    if tree and (node := tree.nodes.get(ownership.SOLID_VIEW)) and (old := node.image):
        node.image = None
        datablocks.release(old)


@persistent
def _refresh_soon(*arguments: object) -> None:
    if bpy.app.timers.is_registered(_refresh_window):
        bpy.app.timers.unregister(_refresh_window)
    bpy.app.timers.register(_refresh_window, first_interval=_REST)


def _refresh_window() -> None:
    had_picture = ownership.SOLID_VIEW in bpy.data.images
    _refresh_all()
    if ownership.SOLID_VIEW in bpy.data.images and not had_picture:
        show_textures()


@persistent
def _refresh_all(*arguments: object) -> None:
    for root in [each for each in bpy.data.objects if stored.record_of(each).built and each.mode == "OBJECT"]:
        with suppress(SphereError):  # It is from a newer release.
            if stored.as_built(root).traits.has_relief:
                show_coasts(Assembly.of(root))


def show_coasts(assembly: Assembly) -> bool:
    """Bring the picture up to date, and return whether the sphere has one."""
    look: Any = next((part.look for part in assembly.built.values() if part.role.is_body), None)
    if not (look and look.reads_terrain) or look.is_tiled or not (body := assembly.body):
        return False
    material: Any = body[0].active_material
    meshes = [attributes.mesh_of(obj) for obj in body]
    is_readable = all(name in mesh.attributes for mesh in meshes for name in (UV_LAYER, TERRAIN_ATTRIBUTE))
    if not (is_readable and ownership.has_recipe(material)) or material.library:
        return False
    ramps = ramps_in(material, look)
    recipe = recipes.of_facts(
        "solid", list(map(fingerprint.saved_checksum, meshes)), look.palette.name, ramps
    )
    wanted = GeneratedImage(ownership.SOLID_VIEW, recipe, lambda: _drawn(meshes, look.with_ramps(ramps)))
    node = solid_view_node(material)
    old, node.image = node.image, datablocks.generated(wanted, NewBlocks())
    if old and old != node.image:
        name = old.name
        datablocks.release(old)
        node.image.name = name
    return True


def _drawn(meshes: list[Any], look: Any) -> Array:
    """Colour what the vertices hold, which takes far less time than sampling the terrain again."""
    # An odd stride takes every corner of a quad in turn.
    stride = 1 + 2 * (sum(len(each.loops) for each in meshes) // (2 * _MOST_CORNERS))
    uvs = np.concatenate([attributes.read(each, UV_LAYER)[::stride] for each in meshes])
    values = np.concatenate(
        [
            attributes.read(each, TERRAIN_ATTRIBUTE)[attributes.read(each, ".corner_vert")[::stride]]
            for each in meshes
        ]
    )
    rows = min(2 ** int(np.log2(max(len(uvs), 64)) / 2), _MOST_ROWS)
    grid = np.zeros((rows, 2 * rows, 4), np.float32)
    x, y = (np.nan_to_num(uvs) * (2 * rows, rows)).astype(int).T
    grid[y.clip(0, rows - 1), x % (2 * rows)] = np.column_stack([values, np.ones(len(values))])
    colors = look.plain_colors(_filled(grid).reshape(-1, 4)[:, :3])
    return encoded(colors, np.uint8, is_srgb=True).reshape(rows, 2 * rows, 3)


def _filled(grid: Floats) -> Floats:
    """Return the grid with the mean of its surroundings in each gap. The last channel is 0 in a gap."""
    if len(grid) == 1 or grid[..., 3].all():
        return grid
    sums = grid[::2, ::2] + grid[1::2, ::2] + grid[::2, 1::2] + grid[1::2, 1::2]
    coarse = _filled(sums / np.maximum(sums[..., 3:], 1))
    return np.where(grid[..., 3:] > 0, grid, coarse.repeat(2, axis=0).repeat(2, axis=1))


_handlers: Any = bpy.app.handlers
HANDLERS = (
    (_handlers.save_pre, _refresh_all),
    (_handlers.undo_post, _refresh_soon),
    (_handlers.redo_post, _refresh_soon),
)
