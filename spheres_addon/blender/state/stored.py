"""An object keeps its settings at `obj.spheres`, as one JSON text. They are read and written here.

The properties that users assign only show that text. Lists are the exception, since Blender must hold their
items itself: those of records, and the list of layers, whose items just say which layer they show.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from bpy.types import Context, Object

from ...building.inputs import Extent, Inputs
from ...errors import SphereError
from ...files.paths import resolve_path
from ...form.declaration import Declared, as_json
from ...layers import KINDS
from ...settings.entries import Entry
from ...settings.sphere import Sphere
from ...settings.types.catalogue import SPHERE_TYPES
from ..images.painted import file_paths, link
from .properties import as_typed, assign_records, records_of

VERSION = 2

_quiet_depth = 0


class Record(Protocol):
    """This protocol types `obj.spheres`. `views.SpheresRecord` adds a group of settings for each type."""

    type: str
    version: int
    live: bool
    error: str
    warning: str
    accepted: str
    built: str
    extent: str
    layers: Any
    role: str
    part: str
    shelved: str
    chunk: str
    placed: bool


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
    paths = ((name, path) for name, path in file_paths(sphere).items() if not path.startswith("//"))
    return sphere.changed({name: str(resolve_path(path, Path.cwd())) for name, path in paths})


# Writing


def as_text(sphere: Sphere) -> str:
    return as_json([sphere.type_name, sphere.stored_values()])


def accept(obj: Object, sphere: Sphere) -> None:
    """Make these the object's settings, whether or not its meshes follow them yet."""
    record = record_of(obj)
    record.version, record.accepted = VERSION, as_text(sphere)
    with quietly():
        record.type = sphere.type_name
        _list_layers(record.layers, sphere)
        for _, owner, name, records in _record_lists(obj, sphere):
            assign_records(getattr(owner, name), records)


def _list_layers(items: Any, sphere: Sphere) -> None:
    """Keep the items that there are, since one of them may be running its callback."""
    while len(items) > len(sphere.layers):
        items.remove(len(items) - 1)
    while len(items) < len(sphere.layers):
        items.add()
    for item, entry in zip(items, sphere.entries, strict=True):
        item.name, item.kind = entry.name, entry.layer.kind.upper()
        settings_of_item(item).index = entry.index


def settings_of_item(item: Any) -> Any:
    """Return the group of properties for an item of `layers`."""
    return getattr(item, f"as_{item.kind.lower()}")


def list_owner(obj: Object, entry: Entry, name: str) -> Any:
    """Return the group that holds a layer's list of records. One with a short name is held under that."""
    record = record_of(obj)
    if entry.address(name) == name:
        return getattr(record, record.type)
    return next(settings_of_item(each) for each in record.layers if each.name == entry.name)


def _record_lists(obj: Object, sphere: Sphere) -> Iterator[tuple[str, Any, str, tuple]]:
    """Yield each list's address, its owner and its name there, and the records that the sphere has in it."""
    group = getattr(record_of(obj), sphere.type_name)
    for name in sphere.list_names():
        yield name, group, name, getattr(sphere, name)
    items = {settings_of_item(each).index: each for each in record_of(obj).layers if each.kind}
    for entry in sphere.entries:
        for name in entry.layer.list_names():
            if entry.address(name) != name and entry.index in items:
                yield (
                    entry.address(name),
                    settings_of_item(items[entry.index]),
                    name,
                    getattr(entry.layer, name),
                )


def store(obj: Object, sphere: Sphere) -> None:
    """Record that the object's meshes have just been built from these settings."""
    accept(obj, sphere)
    record_of(obj).built, record_of(obj).error = record_of(obj).accepted, ""
    note_needs(obj, {})
    link(obj, sphere, sphere)


def link_files(obj: Object) -> None:
    link(obj, as_built(obj), as_accepted(obj))


def note_needs(obj: Object, needs: Mapping[int, str]) -> None:
    """Record what each layer waits for, by its index. Those layers were left out of the build."""
    for index, item in enumerate(record_of(obj).layers):
        item.needs = needs.get(index, "")


def note_extent(obj: Object, inputs: Inputs) -> None:
    """Keep what the sky needs to know of the ground, for a time when the ground's files are missing."""
    if inputs.versions_of(inputs.ground_entries):
        record_of(obj).extent = json.dumps(inputs.extent)


def amend(obj: Object, change: Callable[[Sphere], Sphere]) -> None:
    """Change the stored settings in a way that needs no rebuild."""
    before = as_accepted(obj), as_built(obj)
    if (after := tuple(map(change, before))) != before:
        record_of(obj).accepted, record_of(obj).built = map(as_text, after)


# Reading


@lru_cache(maxsize=256)
def from_text(text: str) -> Sphere | None:
    """Return the sphere, or None if it has a type, a setting or a layer that this release does not know."""
    type_name, values = json.loads(text)
    applied = tuple(map(tuple, values.pop("applied", ())))
    layers = [(KINDS.get(table["kind"]), table.keys() - {"kind"}) for table in values.get("layers", ())]
    tables = [(SPHERE_TYPES.get(type_name), values.keys() - {"layers"}), *layers]
    if any(declared is None or names - declared.settings().keys() for declared, names in tables):
        return None
    return SPHERE_TYPES[type_name](**values, applied=applied)


def _restored(obj: Object, text: str) -> Sphere:
    if (sphere := from_text(text) if record_of(obj).version <= VERSION else None) is None:
        raise SphereError(f"{obj.name!r} was made by a newer Spheres: update the add-on to change it")
    return sphere


def as_accepted(obj: Object) -> Sphere:
    return _restored(obj, record_of(obj).accepted)


def as_built(obj: Object) -> Sphere:
    return _restored(obj, record_of(obj).built)


def as_set(obj: Object) -> Sphere:
    """Return the accepted sphere, with any change to its lists, which Blender does not report."""
    accepted = as_accepted(obj)
    if record_of(obj).type != accepted.type_name:
        raise SphereError(f"the type of {obj.name!r} cannot change: add a new sphere")
    order = layer_order(obj)
    lists = {
        address: found
        for address, owner, name, records in _record_lists(obj, accepted)
        if (found := records_of(accepted.setting_at(address), owner)) != tuple(map(_as_stored, records))
    }
    stack = accepted.stack
    for entry in accepted.entries:  # By this way a layer stays when its list is empty.
        addresses = {name: entry.address(name) for name in entry.layer.list_names()}
        if own := {name: lists.pop(address) for name, address in addresses.items() if address in lists}:
            stack = stack.with_layer(entry.index, **own)
    if order != list(range(len(accepted.layers))):
        stack = stack.rearranged(order)
    return accepted if stack is accepted.stack and not lists else accepted.changed({"stack": stack, **lists})


def index_in(sphere: Sphere, obj: Object, accepted_index: int) -> int:
    """Return the index that one of the accepted layers has in the sphere as it is set."""
    return sphere.stack.names.index(as_accepted(obj).stack.names[accepted_index])


def _as_stored(record: Declared) -> dict[str, Any]:
    return {name: as_typed(value) for name, value in record.values().items()}


def layer_order(obj: Object) -> list[int]:
    """Return the accepted sphere's index for each item of `layers`."""
    return [settings_of_item(item).index for item in record_of(obj).layers if item.kind]


def has_pending_changes(obj: Object) -> bool:
    """Return whether the meshes are not those of the settings. A layer that waits does not count."""
    waiting = [index for index, item in enumerate(record_of(obj).layers) if item.needs]
    return as_accepted(obj).turned_off(waiting) != as_built(obj)


def extent_of(obj: Object) -> Extent | None:
    return Extent(*json.loads(text)) if (text := record_of(obj).extent) else None


def is_inside_out(obj: Object) -> bool:
    """Return whether the object is a sphere that is seen from within, such as a starfield."""
    record = record_of(obj)
    return bool(record.built and getattr(getattr(record, record.type, None), "inside", False))


def root_of(obj: Object | None) -> Object | None:
    """Return the object that holds the settings: the sphere itself, a part's sphere, or None."""
    if obj is not None and obj.type == "MESH" and (record_of(obj).chunk or record_of(obj).part):
        obj = obj.parent
    return obj if obj is not None and obj.type in ("MESH", "EMPTY") and record_of(obj).built else None


def active_root(context: Context) -> Object:
    if (root := root_of(context.active_object)) is None:
        raise SphereError("the active object must be a sphere or a planet from Add > Mesh > Spheres")
    return root
