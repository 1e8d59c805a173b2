"""The properties at `obj.spheres` show a sphere's stored settings, and change them when they are assigned."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

from bpy import props
from bpy.types import Context, Object, PropertyGroup

from ...errors import SphereError, warn, warnings_to
from ...form.declaration import Kind, Setting
from ...layers import KINDS, Layer
from ...settings.short_names import SHORT_NAMES
from ...settings.sphere import Sphere
from ...settings.types.catalogue import SPHERE_TYPES
from ..linked_files import moved_paths, readable
from . import live, stored
from .properties import as_property, as_typed, list_properties

_make: Any = props  # Blender's stubs say that these functions return nothing


def _root(group: PropertyGroup) -> Object:
    return cast(Object, group.id_data)


def _changed(group: PropertyGroup, context: Context) -> None:
    live.follow(_root(group))


def _accepted(group: PropertyGroup) -> Sphere | None:
    text = stored.record_of(_root(group)).accepted
    with suppress(SphereError):  # A newer release may allow more values.
        return stored.from_text(text) if text else None
    return None


def _view(
    setting: Setting, holder: Callable[[Any], Any], change: Callable[[Any, Any, Sphere], Sphere], **extra: Any
) -> Any:
    """Return a property that shows a setting of what `holder` finds for its group, or else the default."""
    numbers = {choice.key: choice.number for choice in setting.choices}
    keys = {number: key for key, number in numbers.items()}

    def read(group: PropertyGroup) -> Any:
        found = holder(group)
        value = setting.default if found is None else getattr(found, setting.name)
        if setting.is_path and value:  # Blender does not report that it has changed a path.
            return moved_paths(_root(group)).get(value, value)
        return numbers[value] if numbers else value

    def write(group: PropertyGroup, value: Any) -> None:
        live.follow(_root(group), partial(change, group, keys[value] if keys else as_typed(value)))

    return as_property(setting, get=read, set=write, **extra)


def offered_columns(layer: Layer | None, name: str) -> list[str]:
    """Return what a layer's files offer for a setting. Any fault in them is shown when they are built."""
    with suppress(SphereError, OSError), warnings_to(lambda message: None):
        return (layer.columns(name, readable) or []) if layer and not layer.needs else []
    return []


# The sphere's own settings, and the short names


def _change_setting(sphere_type: type[Sphere], name: str, group: Any, value: Any, sphere: Sphere) -> Sphere:
    if sphere.type_name != sphere_type.type_name:
        raise SphereError(f"its settings are under {sphere.type_name}, and not under {sphere_type.type_name}")
    if name in SHORT_NAMES and SHORT_NAMES[name].is_shared:
        reached = [sphere.layers[index] for index in sphere.stack.reached_by(name)]
        if reached and all(each.owns(SHORT_NAMES[name].target) for each in reached):
            warn(f"{name} changes nothing, since each layer that it goes to has a value of its own")
    return sphere.changed({name: value})


def _group_for_type(sphere_type: type[Sphere]) -> type[PropertyGroup]:
    def holder(group: PropertyGroup) -> Sphere | None:
        sphere = _accepted(group)
        return sphere if sphere and sphere.type_name == sphere_type.type_name else None

    members: dict[str, Any] = {}
    for name, setting in sphere_type.settings().items():
        if setting.record:
            members |= list_properties(setting, update=_changed)
        else:
            members[name] = _view(setting, holder, partial(_change_setting, sphere_type, name))
    return type(f"Spheres{sphere_type.__name__}", (PropertyGroup,), {"__annotations__": members})


# Layers


def _layer_of(group: Any) -> Layer | None:
    sphere = _accepted(group)
    layer = sphere.layers[group.index] if sphere and 0 <= group.index < len(sphere.layers) else None
    return layer if layer and layer.kind == group.layer_kind else None


def _index_of(group: Any, sphere: Sphere) -> int:
    """Return its layer's index in the sphere as it is set, where a script may have moved the items."""
    if _layer_of(group) is None:
        raise SphereError(f"this is no layer of {group.layer_kind}: add one with spheres.add_layer")
    return stored.index_in(sphere, _root(group), group.index)


def _change_layer(name: str, group: Any, value: Any, sphere: Sphere) -> Sphere:
    return sphere.changed({f"layers[{_index_of(group, sphere)}].{name}": value})


def _column_search(name: str) -> Callable[[Any, Context, str], list[str]]:
    return lambda group, context, typed: offered_columns(_layer_of(group), name)


def _group_for_kind(kind: type[Layer]) -> type[PropertyGroup]:
    members: dict[str, Any] = {"index": _make.IntProperty(default=-1, options={"HIDDEN"})}
    for name, setting in kind.settings().items():
        if setting.record:
            members |= list_properties(setting, update=_changed)
        elif name != "name":
            search = {"search": _column_search(name)} if setting.kind is Kind.COLUMN else {}
            members[name] = _view(setting, _layer_of, partial(_change_layer, name), **search)
    attributes = {"__annotations__": members, "layer_kind": kind.kind}
    return type(f"Spheres{kind.__name__}Layer", (PropertyGroup,), attributes)


def _renamed(item: Any, context: Context) -> None:
    if item.kind:
        root, name, group = _root(item), item.name, stored.settings_of_item(item)
        live.follow(root, lambda sphere: live.renamed(root, sphere, _index_of(group, sphere), name))


_TYPE_GROUPS = {name: _group_for_type(sphere_type) for name, sphere_type in SPHERE_TYPES.items()}
_KIND_GROUPS = {f"as_{name}": _group_for_kind(kind) for name, kind in KINDS.items()}


class SpheresLayer(PropertyGroup):
    """An item has the settings of its kind as attributes. Two kinds may differ in what one name holds."""

    __annotations__ = {
        **{name: _make.PointerProperty(type=group) for name, group in _KIND_GROUPS.items()},
        "name": _make.StringProperty(
            name="Name", description=Layer.settings()["name"].tooltip, update=_renamed
        ),
        "kind": _make.StringProperty(description="What the layer is, such as MARKERS", options={"HIDDEN"}),
        "needs": _make.StringProperty(description="The choice that the layer waits for", options={"HIDDEN"}),
    }

    def _owner(self, name: str) -> Any:
        if (kind := KINDS.get(cast(Any, self).kind.lower())) is None:
            raise AttributeError(f"this item is no layer, and has no {name}: add one with spheres.add_layer")
        try:
            kind.check_names([name])
        except SphereError as error:
            raise AttributeError(str(error)) from None
        group = stored.settings_of_item(self)
        if not kind.settings()[name].record:
            return group
        return stored.list_owner(_root(self), stored.as_accepted(_root(self)).entries[group.index], name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._owner(name), name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.bl_rna.properties:
            super().__setattr__(name, value)
        else:
            setattr(self._owner(name), name, value)


class SpheresRecord(PropertyGroup):
    __annotations__ = {
        **{name: _make.PointerProperty(type=group) for name, group in _TYPE_GROUPS.items()},
        "layers": _make.CollectionProperty(
            type=SpheresLayer, name="Layers", description="From the ground up"
        ),
        "type": _make.StringProperty(
            description="The type of sphere, or empty on any other object", update=_changed
        ),
        "version": _make.IntProperty(description="The format of these settings", options=set()),
        "live": _make.BoolProperty(
            name="Live", description="Rebuild at every change", default=True, options=set(), update=_changed
        ),
        "error": _make.StringProperty(description="Why the last value was refused"),
        "warning": _make.StringProperty(description="What the last change could not do"),
        "accepted": _make.StringProperty(description="The settings, as JSON", options={"HIDDEN"}),
        "built": _make.StringProperty(description="The settings of the mesh, as JSON", options={"HIDDEN"}),
        "extent": _make.StringProperty(
            description="How high the built ground is, as JSON", options={"HIDDEN"}
        ),
        "role": _make.StringProperty(description="On a sphere's part: what it is", options={"HIDDEN"}),
        "part": _make.StringProperty(description="On a sphere's part: its key", options={"HIDDEN"}),
        "shelved": _make.StringProperty(
            description="On the part of a layer that is off: what it was built from", options={"HIDDEN"}
        ),
        "chunk": _make.StringProperty(description="On a planet's chunk: its cube face, row and column"),
        "placed": _make.BoolProperty(description="Stay on the parent sphere's surface", options=set()),
    }


CLASSES = (*_TYPE_GROUPS.values(), *_KIND_GROUPS.values(), SpheresLayer, SpheresRecord)
