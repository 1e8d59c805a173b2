"""An object keeps its settings at `obj.spheres`. They are read and written here."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from bpy.types import Context, Object

from ...errors import SphereError
from ...files.paths import resolve_path
from ...settings.declaration import as_json
from ...settings.sphere import Sphere
from ...settings.types.catalogue import SPHERE_TYPES
from ..images.painted import file_paths, link
from .properties import as_typed, assign, values_of

VERSION = 1

_quiet_depth = 0


class Record(Protocol):
    """This protocol types `obj.spheres`. `live.SpheresRecord` adds a group of settings for each type."""

    type: str
    version: int
    live: bool
    error: str
    warning: str
    accepted: str
    built: str
    role: str
    part: str
    chunk: str
    placed: bool
    appended_from: str


def record_of(obj: Object) -> Record:
    return obj.spheres  # type: ignore[attr-defined]


@contextmanager
def quietly() -> Iterator[None]:
    """Rebuild nothing for the assignments that are made within, since they are not a user's."""
    global _quiet_depth
    _quiet_depth += 1
    try:
        yield
    finally:
        _quiet_depth -= 1


def is_quiet() -> bool:
    return _quiet_depth > 0


def anchored(sphere: Sphere) -> Sphere:
    """Return the sphere with paths that still lead to their files from another working folder."""
    changes: dict = {
        name: str(resolve_path(path, Path.cwd()))
        for name, path in file_paths(sphere).items()
        if not path.startswith("//")
    }
    return replace(sphere, **changes) if changes else sphere


def _as_json(sphere: Sphere) -> str:
    return as_json([sphere.type_name, sphere.values()])


def accept(obj: Object, sphere: Sphere) -> None:
    """Set every setting, so that a later change of a default leaves the object alone."""
    record = record_of(obj)
    with quietly():
        assign(getattr(record, sphere.type_name), sphere)
        record.type = sphere.type_name
    record.version, record.accepted = VERSION, _as_json(sphere)


def store(obj: Object, sphere: Sphere) -> None:
    """Record that the object's meshes have just been built from these settings."""
    accept(obj, sphere)
    record_of(obj).built, record_of(obj).error = record_of(obj).accepted, ""
    link(obj, sphere)


def amend(obj: Object, change: Callable[[Sphere], Sphere]) -> None:
    """Change the stored paths without a rebuild. A value that has just been assigned stays."""
    record, accepted, built = record_of(obj), as_accepted(obj), as_built(obj)
    amended, group = change(accepted), getattr(record, accepted.type_name)
    with quietly():
        for name, value in accepted.values().items() - amended.values().items():
            if as_typed(getattr(group, name)) == value:
                setattr(group, name, getattr(amended, name))
    if (amended, rebuilt := change(built)) != (accepted, built):
        record.accepted, record.built = _as_json(amended), _as_json(rebuilt)


def _restored(obj: Object, text: str) -> Sphere:
    type_name, values = json.loads(text) if record_of(obj).version <= VERSION else ("", {})
    if type_name not in SPHERE_TYPES or values.keys() - SPHERE_TYPES[type_name].settings().keys():
        raise SphereError(f"{obj.name!r} was made by a newer Spheres: update the add-on to change it")
    return SPHERE_TYPES[type_name](**values)


def as_accepted(obj: Object) -> Sphere:
    return _restored(obj, record_of(obj).accepted)


def as_built(obj: Object) -> Sphere:
    return _restored(obj, record_of(obj).built)


def as_set(obj: Object) -> Sphere:
    sphere_type = type(as_built(obj))
    if record_of(obj).type != sphere_type.type_name:
        raise SphereError(f"the type of {obj.name!r} cannot change: add a new sphere")
    return sphere_type(**values_of(sphere_type, getattr(record_of(obj), sphere_type.type_name)))


def root_of(obj: Object | None) -> Object | None:
    """Return the object that holds the settings: the sphere itself, a part's sphere, or None."""
    if obj is not None and obj.type == "MESH" and (record_of(obj).chunk or record_of(obj).part):
        obj = obj.parent
    return obj if obj is not None and obj.type in ("MESH", "EMPTY") and record_of(obj).built else None


def active_root(context: Context) -> Object:
    if (root := root_of(context.active_object)) is None:
        raise SphereError("the active object must be a sphere or a planet from Add > Mesh > Spheres")
    return root
