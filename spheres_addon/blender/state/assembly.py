"""Which objects of the file are a sphere's parts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import bpy
from bpy.types import ID, Collection, Object

from ...pipeline.parts import CAMERA_KEY, ROOT_KEY, Part, Role, outline_of
from ..transaction import NewBlocks
from ..versions import is_marked
from . import stored
from .camera import FRAMING

_LONGEST_NAME = 63  # bytes, before Blender 5.0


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
    def _users(self) -> defaultdict[ID, list[Object]]:
        found: defaultdict[ID, list[Object]] = defaultdict(list)
        for obj in bpy.data.objects:
            found[obj.data].append(obj)
        return found

    def sharing(self, obj: Object) -> list[Object]:
        """The objects that show this one's data, itself included."""
        return self._users[obj.data] if obj.data.users > 1 else [obj]


@dataclass
class Assembly:
    """A sphere in the file: the parts that it was built to have, and the objects that it has for them."""

    root: Object
    built: dict[str, Part]
    objects: dict[str, Object]  # by key, the root too

    @classmethod
    def of(cls, root: Object, relatives: Relatives | None = None) -> Self:
        built, objects = outline_of(stored.as_built(root)), {ROOT_KEY: root}
        children = (relatives or Relatives()).children[root] if len(built) > 1 else []
        for child in sorted(children, key=lambda each: each.name):  # of a part and its copy, the first counts
            key, role = _claim(child)
            if key in built and built[key].role == role:
                objects.setdefault(key, child)
        return cls(root, built, objects)

    @property
    def meshes(self) -> dict[str, Object]:
        return {key: obj for key, obj in self.objects.items() if obj.type == "MESH"}

    @cached_property
    def collections(self) -> Sequence[Collection]:
        return self.root.users_collection

    def add(self, part: Part, data: ID, new_blocks: NewBlocks) -> None:
        obj = new_blocks.add(bpy.data.objects.new(name_for(self.root.name, part), data))
        obj.parent, record = self.root, stored.record_of(obj)
        record.part, record.role = part.key, part.role
        if part.role is Role.CHUNK:
            record.chunk = part.key
        for collection in self.collections:
            collection.objects.link(obj)
        self.objects[part.key] = obj

    def linked_duplicates(self, relatives: Relatives) -> list["Assembly"]:
        """The other spheres that show one of this one's meshes."""
        users = (user for obj in self.meshes.values() for user in relatives.sharing(obj) if user != obj)
        roots = dict.fromkeys(stored.root_of(user) for user in users if not user.library)
        return [
            Assembly.of(root, relatives)
            for root in roots
            if root and root != self.root and root.type == self.root.type
        ]


def _claim(obj: Object) -> tuple[str, str]:
    """The key and role of the part that an object says it is. Format 1 marked each role in its own way."""
    record = stored.record_of(obj)
    if obj.type == "CAMERA" and is_marked(obj, FRAMING):
        return CAMERA_KEY, Role.CAMERA
    if obj.type != "MESH":
        return "", ""
    return (record.chunk, Role.CHUNK) if record.chunk else (record.part, record.role)


def name_for(root_name: str, part: Part) -> str:
    """Short enough to keep its ending. A level of detail stays last, where engines look for it."""
    if part.role is Role.CAMERA:
        return f"{root_name} {part.key}"
    stem, level = re.split(r"(?=(?:_LOD\d+)?$)", root_name, maxsplit=1)
    ending = f"_{part.key}{level}" if part.key else level
    return stem.encode()[: _LONGEST_NAME - len(ending)].decode(errors="ignore") + ending
