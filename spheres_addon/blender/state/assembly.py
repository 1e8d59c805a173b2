"""An assembly says which objects of the file are a sphere's parts."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import bpy
from bpy.types import ID, Collection, Object

from ...building.parts import parts_by_key
from ...part import CAMERA, ROOT_KEY, Part
from ..mesh.attributes import mesh_of
from ..transaction import NewBlocks
from ..versions import is_marked
from . import stored

PARTS = "_spheres_parts"


class Relatives:
    """Each answer is one pass over the file's objects, where Blender's `children` makes one at every call."""

    @cached_property
    def children(self) -> defaultdict[Object, list[Object]]:
        found = defaultdict(list)
        for obj in bpy.data.objects:
            if parent := obj.parent:
                found[parent].append(obj)
        return found

    @cached_property
    def on_vertices(self) -> dict[Object, list[Object]]:
        """Return the objects that are parented or bound to each object's vertices."""
        found = defaultdict(list)
        for obj in bpy.data.objects:
            if obj.parent_type in ("VERTEX", "VERTEX_3") and obj.parent:
                found[obj.parent].append(obj)
            if obj.type == "EMPTY":  # it has no modifiers, and asking takes time
                continue
            for modifier in obj.modifiers:
                if getattr(modifier, "is_bound", False):
                    found[getattr(modifier, "target", None) or getattr(modifier, "object", None)].append(obj)
        return found

    @cached_property
    def in_collections(self) -> set[Object]:
        collections = *bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)
        return {obj for collection in collections for obj in collection.objects}

    @cached_property
    def _users(self) -> defaultdict[ID, list[Object]]:
        found: defaultdict[ID, list[Object]] = defaultdict(list)
        for obj in bpy.data.objects:
            found[obj.data].append(obj)
        return found

    def sharing(self, obj: Object) -> list[Object]:
        """Return the objects that show this one's data, itself included."""
        return self._users[obj.data] if obj.data.users > 1 else [obj]


@dataclass
class Assembly:
    """An assembly is a sphere in the file: the parts that it was built to have, and its objects for them."""

    root: Object
    built: dict[str, Part]
    objects: dict[str, Object]  # by key, the root too

    @classmethod
    def of(cls, root: Object, relatives: Relatives | None = None) -> Self:
        built = parts_by_key(stored.as_built(root))
        objects = {ROOT_KEY: root}
        children = [each for each in root.get(PARTS, ()) if each and each.parent == root]
        if len(children) < len(built) - 1:  # the list is from another root, or there is none
            children = (relatives or Relatives()).children[root]
        for child in sorted(children, key=lambda each: each.name):  # of a part and its copy, the first counts
            key, role = _claim(child)
            if key not in built and (shelved := stored.record_of(child).shelved):
                old_key, settings = json.loads(shelved)
                built[key] = replace(parts_by_key(stored.from_text(settings))[old_key], key=key)
            if key in built and built[key].role.name == role:
                objects.setdefault(key, child)
        return cls(root, built, objects)

    @property
    def meshes(self) -> dict[str, Object]:
        return {key: obj for key, obj in self.objects.items() if obj.type == "MESH"}

    @property
    def body(self) -> list[Object]:
        """Return the meshes of the sphere itself, which things can stand on."""
        return [
            obj for key, obj in self.meshes.items() if self.built[key].role.is_body and mesh_of(obj).polygons
        ]

    @cached_property
    def collections(self) -> Sequence[Collection]:
        return self.root.users_collection

    def add(self, part: Part, name: str, data: ID | None, new_blocks: NewBlocks) -> None:
        obj = new_blocks.add(bpy.data.objects.new(name, data))
        configure(obj, part)
        if part.role.is_collider:
            obj.matrix_world = self.root.matrix_basis @ obj.matrix_basis
        else:
            obj.parent = self.root
            record = stored.record_of(obj)
            record.part, record.role = part.key, part.role.name
            if part.role.is_chunk:
                record.chunk = part.key
        self.objects[part.key] = obj
        self.link(part.key)

    def remove(self, keys: Iterable[str]) -> None:
        """Remove these parts' objects, with no check for work on them. It is for an export's copies."""
        bpy.data.batch_remove([self.objects.pop(key) for key in keys if key in self.objects])

    def link(self, key: str) -> None:
        for collection in self.collections:
            collection.objects.link(self.objects[key])

    def is_deleted(self, key: str, relatives: Relatives) -> bool:
        """Return whether the user deleted a part. The root's list keeps it in the file, in no collection."""
        return (
            key != ROOT_KEY
            and self.objects[key] not in relatives.in_collections
            and self.root in relatives.in_collections
        )

    def list_parts(self) -> None:
        """List the parts on the root, since Append and Link follow pointers but not children."""
        if parts := [obj for key, obj in self.objects.items() if key != ROOT_KEY]:
            if list(self.root.get(PARTS, ())) != parts:
                self.root[PARTS] = parts
        elif is_marked(self.root, PARTS):
            del self.root[PARTS]

    def linked_duplicates(self, relatives: Relatives) -> list["Assembly"]:
        """Return the other spheres that show one of this one's meshes."""
        users = (user for obj in self.meshes.values() for user in relatives.sharing(obj) if user != obj)
        roots = dict.fromkeys(stored.root_of(user) for user in users if not user.library)
        return [
            Assembly.of(root, relatives)
            for root in roots
            if root and root != self.root and root.type == self.root.type
        ]


def lists_parts(user: ID, part: Object) -> bool:
    """Return whether the user is the part's root, or a copy of that."""
    return is_marked(user, PARTS) and getattr(user, "parent", None) != part


def configure(obj: Object, part: Part) -> None:
    """Set the options of a new object. From then on they are the user's."""
    if any(part.origin):
        obj.location = part.origin
    if part.role.is_collider:
        obj.display_type = "WIRE"
    elif part.key != ROOT_KEY and part.geometry:  # so that it moves only with the whole
        obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
    if not part.casts_shadow:
        obj.visible_shadow = False


def _claim(obj: Object) -> tuple[str, str]:
    """Return the key and role of the part that an object says it is, if it still has the type for that."""
    record = stored.record_of(obj)
    key, role = record.part, record.role
    return (key, role) if obj.type == ("CAMERA" if role == CAMERA.name else "MESH") else ("", "")
