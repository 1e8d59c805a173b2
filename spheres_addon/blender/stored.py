"""Reading and writing the settings that an object keeps at `obj.spheres`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import SphereError
from ..files import located
from ..model.sphere import Sphere
from ..model.types import SPHERE_TYPES
from .properties import values_of

VERSION = 1

_writers: list[None] = []


@contextmanager
def quietly() -> Iterator[None]:
    """Assignments made here are not a user's, and rebuild nothing."""
    _writers.append(None)
    try:
        yield
    finally:
        _writers.pop()


def is_quiet() -> bool:
    return bool(_writers)


def anchored(sphere: Sphere) -> Sphere:
    """With paths that still lead to their files from another working folder."""
    changes: dict = {
        name: str(located(path, Path.cwd()))
        for name, path in sphere.paths().items()
        if not path.startswith("//")
    }
    return replace(sphere, **changes) if changes else sphere


def _as_json(sphere: Sphere) -> str:
    return json.dumps([sphere.type_name, sphere.values()])


def accept(obj: Any, sphere: Sphere) -> None:
    """Sets every setting, so that a later change of a default leaves the object alone."""
    record, values = obj.spheres, sphere.values()
    group = getattr(record, sphere.type_name)
    with quietly():
        for name, value in values.items():
            setattr(group, name, value)
        record.type = sphere.type_name
    record.version, record.accepted = VERSION, _as_json(sphere)


def store(obj: Any, sphere: Sphere) -> None:
    """For an object whose mesh has just been built from these settings."""
    accept(obj, sphere)
    obj.spheres.built, obj.spheres.error = obj.spheres.accepted, ""


def _restored(obj: Any, text: str) -> Sphere:
    type_name, values = json.loads(text) if obj.spheres.version <= VERSION else ("", {})
    if type_name not in SPHERE_TYPES or values.keys() - SPHERE_TYPES[type_name].settings().keys():
        raise SphereError(f"{obj.name!r} was made by a newer Spheres: update the add-on to change it")
    return SPHERE_TYPES[type_name](**values)


def as_accepted(obj: Any) -> Sphere:
    return _restored(obj, obj.spheres.accepted)


def as_built(obj: Any) -> Sphere:
    return _restored(obj, obj.spheres.built)


def as_set(obj: Any) -> Sphere:
    sphere_type = type(as_built(obj))
    if obj.spheres.type != sphere_type.type_name:
        raise SphereError(f"the type of {obj.name!r} cannot change: add a new sphere")
    return sphere_type(**values_of(sphere_type, getattr(obj.spheres, sphere_type.type_name)))


def root_of(obj: Any) -> Any:
    """The object that holds the settings: the sphere itself, a chunk's planet, or none."""
    if obj is not None and obj.spheres.chunk:
        obj = obj.parent
    return obj if obj is not None and obj.type in ("MESH", "EMPTY") and obj.spheres.built else None


def active_root(context: Any) -> Any:
    if (root := root_of(context.active_object)) is None:
        raise SphereError("the active object must be a sphere or a planet from Add > Mesh > Spheres")
    return root


def parts_of(root: Any) -> dict[str, Any]:
    """The mesh objects, keyed as `Sphere.parts` keys them. Of a chunk and its copy, the first counts."""
    if root.type == "MESH":
        return {"": root}
    chunks = [child for child in root.children if child.spheres.chunk and child.type == "MESH"]
    return {chunk.spheres.chunk: chunk for chunk in sorted(chunks, key=lambda each: each.name, reverse=True)}
