"""An export works on copies, in a collection that goes afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
from bpy.types import Collection, Object

_KINDS = (
    "objects",
    "meshes",
    "materials",
    "images",
    "volumes",
    "node_groups",
    "cameras",
    "collections",
    "scenes",
)


@contextmanager
def scratch_collection(originals: Sequence[Object] = ()) -> Iterator[Collection]:
    """Yield a collection that is removed afterwards, with all that is made meanwhile.

    The originals are renamed for that time, so that their copies can have their names.
    """
    before = {block for kind in _KINDS for block in getattr(bpy.data, kind)}
    names = {
        each: each.name
        for each in (*originals, *(obj.data for obj in originals))
        if each and not each.library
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
