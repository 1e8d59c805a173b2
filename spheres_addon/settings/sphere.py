"""A sphere is a form with a stack of layers."""

import re
from abc import ABCMeta
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..errors import SphereError, listed, warn
from ..files.image_sets import FACE, files_of
from ..files.paths import with_companions
from ..form.checks import check_form
from ..form.declaration import Affects, Declared, Setting
from ..form.dials import DATA_STEP, RELIEF_AMOUNT, SEA_LEVEL, UNFOLD, Dial
from ..form.form import Form
from ..form.traits import Traits
from ..frozen import frozen
from ..layers import DIALS, KINDS, Layer
from ..mesh.surface import Surface
from .entries import Entry, entries_of
from .short_names import SHORT_NAMES, SHORT_SETTINGS
from .stack import Stack

if TYPE_CHECKING:
    from .types.tile_types import Tiled

_ADDRESS = re.compile(r"layers\[(\d+)\]\.(\w+)")
_NO_LAYERS = Stack()


class _TakesLayers(ABCMeta):
    """The constructor takes `layers` and the short names, which all go into the field `stack`."""

    def __call__(cls, **values: Any) -> Any:
        stack = values.get("stack", _NO_LAYERS)
        short = {name: values.pop(name) for name in list(values) if name in SHORT_NAMES}
        if "layers" in values:
            stack = stack.with_layers(values.pop("layers"))
            _warn_of_replaced_files(stack, short)
        return super().__call__(**values | {"stack": stack.with_values(short) if short else stack})


def _warn_of_replaced_files(stack: Stack, short: Mapping[str, Any]) -> None:
    for name, path in short.items():
        if SHORT_SETTINGS[name].is_path and path and stack.value(name) not in ("", str(path)):
            warn(f"{name} replaces {stack.value(name)!r} in the first layer of its kind: give both as layers")


@frozen(kw_only=True)
class Sphere(Form, metaclass=_TakesLayers):
    """A layer's setting has an address: its short name, or else one such as `layers[2].file`."""

    stack: Stack = field(default=_NO_LAYERS)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check()
        if not self.builds_late:
            self.check_size()

    def check(self) -> None:
        """Refuse settings that are each allowed, but not together."""
        self.stack.check()
        if kind := next((type(each) for each in self.layers if not self.takes(type(each))), None):
            suitable = listed([name for name, each in KINDS.items() if self.takes(each)])
            raise SphereError(f"{self.type_name} takes no layer of {kind.kind}: only {suitable}")
        for entry in self.active:
            with entry.speaking():
                entry.layer.check(self)
        check_form(self)
        for name, path in self.paths().items():
            if FACE in path and self.setting_at(name).is_picture and self.image_layout != "CUBE_FACES":
                raise SphereError(f"{name} {path!r} names six faces: set image_layout to CUBE_FACES")
        has_values = any(each.layer.has_scale and each.layer.is_in_body(each.below) for each in self.entries)
        if self.material == "DATA" and not has_values:
            raise SphereError("material DATA needs a file as data")

    def as_tiled(self) -> "Tiled":
        raise SphereError(f"{self.type_name} has no tiles: use goldberg or healpix")

    def as_level_of(self, finest: "Sphere") -> Self:
        """Return it as a coarser level of detail of another sphere."""
        return self

    def numbered(self, surface: Surface) -> Surface:
        """Return a finished mesh with the ids that users know its tiles by."""
        return surface

    def faces_in_all(self) -> int:
        counts = self.counts()
        return self.faces_of(counts) + sum(entry.layer.extra_faces(self, counts) for entry in self.active)

    # Layers

    @classmethod
    def takes(cls, kind: type[Layer]) -> bool:
        return cls.is_round or kind.suits_any_shape

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self.stack.layers

    @cached_property
    def _stacked(self) -> tuple[tuple[Entry, ...], Traits]:
        return entries_of(self.stack, self)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self._stacked[0]

    @cached_property
    def active(self) -> tuple[Entry, ...]:
        """Return the entries that are turned on, and lack nothing."""
        return tuple(entry for entry in self.entries if entry.is_active)

    @property
    def traits(self) -> Traits:
        return self._stacked[1]

    def dials_in_use(self) -> dict[str, Dial]:
        found = [DATA_STEP] if self.traits.has_steps else []
        if self.dials:
            found += [dial for entry in self.active for dial in entry.layer.dials(self, entry.number)]
        if self.dials and not (self.base or self.halves):  # A flat face must stay flat, and has no map.
            applies = self.traits.has_relief, self.traits.has_sea, not self.has_flat_sides
            found += compress((RELIEF_AMOUNT, SEA_LEVEL, UNFOLD), applies)
        return {name: dial for name in DIALS for dial in found if dial.name == name}

    def posed(self, values: Mapping[str, float]) -> Self:
        """Return the sphere as these values of its dials show it."""
        dials = self.dials_in_use()
        limited = {
            name: min(max(values.get(name, each.default), each.least), each.most)
            for name, each in dials.items()
        }
        pose = {name: value for name, value in limited.items() if abs(value - dials[name].default) > 1e-6}
        if not pose:
            return self
        layers = [entry.layer.posed(pose, entry.number) for entry in self.entries]
        return self.changed({"pose": tuple(pose.items()), "layers": layers})

    def body_entries(self, affecting: Affects) -> list[Entry]:
        """Return the entries whose layers are part of the body, and have a setting that affects this."""
        return [
            entry
            for entry in self.active
            if entry.layer.is_in_body(entry.below)
            and any(each.affects & affecting for each in entry.layer.settings().values())
        ]

    def body_facts(self, affecting: Affects, *, with_paths: bool = True) -> dict[str, Any]:
        entries = self.body_entries(affecting)
        # With several sources, each one's gain decides the shape of their sum.
        of_layers = (
            affecting | Affects.MESH
            if Affects.CLIMATE in affecting and self.traits.sources > 1
            else affecting
        )
        layers = [[each.layer.kind, each.layer.facts(of_layers, with_paths=with_paths)] for each in entries]
        facts = self.facts(affecting, with_paths=with_paths) | {"layers": layers}
        if self.pose and affecting & (Affects.MESH | Affects.BAKE):
            facts["pose"] = self.pose
        return facts | {"type": self.type_name} if affecting & (Affects.MESH | Affects.BAKE) else facts

    def reduced_to(self, affecting: Affects) -> Self:
        layers = tuple(entry.layer for entry in self.body_entries(affecting))
        values: dict[str, Any] = self.facts(affecting) | (
            {"dials": self.dials, "pose": self.pose} if self.pose else {}
        )
        return type(self)(**values, stack=replace(self.stack, layers=layers))

    # Settings

    @classmethod
    def settings(cls) -> Mapping[str, Setting]:
        return _with_short_names(cls)

    def setting_at(self, address: str) -> Setting:
        found = _ADDRESS.fullmatch(address)
        return self.layers[int(found[1])].settings()[found[2]] if found else self.settings()[address]

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Return the sphere with these values, by their addresses."""
        stack = self.stack
        named: dict[str, Any] = {}
        for address, value in values.items():
            if found := _ADDRESS.fullmatch(address):
                with self.entries[int(found[1])].speaking():
                    stack = stack.with_layer(int(found[1]), **{found[2]: value})
            else:
                named[address] = value
        keywords: dict[str, Any] = {"stack": stack} | named
        return replace(self, **keywords) if values else self

    def turned_off(self, indices: Iterable[int]) -> Self:
        """Return the sphere with these layers turned off."""
        return self.changed({f"layers[{index}].enabled": False for index in indices})

    def stored_values(self) -> dict[str, Any]:
        """Return the keywords that make it again, with each value once."""
        own = {name: getattr(self, name) for name in self.own_settings()}
        known = {"layers", *self.settings()}  # A type has no names for the layers that it does not take.
        layered = {name: value for name, value in self.stack.stored_values().items() if name in known}
        return own | ({"applied": self.applied} if self.applied else {}) | layered

    # Files

    def paths(self, *, in_use: bool = False) -> dict[str, str]:
        """Return every path that is given, by its address. `in_use` leaves out those of idle layers."""
        paths = {name: getattr(self, name) for name in _path_names(type(self))}
        for entry in self.active if in_use else self.entries:
            paths |= {
                entry.address(name): getattr(entry.layer, name) for name in _path_names(type(entry.layer))
            }
        if not in_use:
            paths |= {name: path for name, path in self.stack.loose.items() if SHORT_SETTINGS[name].is_path}
        return {name: path for name, path in paths.items() if path}

    def files(self, address: str, path: Path) -> list[Path]:
        """Return all the files that a setting's path stands for."""
        if not self.setting_at(address).is_picture:
            return with_companions(path)
        return files_of(address, path, as_faces=self.image_layout == "CUBE_FACES")

    def subject_of(self, address: str) -> str:
        """Return the words for a setting in a message."""
        found = _ADDRESS.fullmatch(address)
        entries = (each for each in self.entries if address in map(each.address, each.layer.settings()))
        if (entry := next(entries, None)) is None or not (found or entry.layer.name):
            return address
        return f"layer {entry.name!r}: {found[2] if found else address}"


@cache
def _with_short_names(cls: type[Sphere]) -> dict[str, Setting]:
    short = {
        name: each for name, each in SHORT_SETTINGS.items() if any(map(cls.takes, SHORT_NAMES[name].kinds))
    }
    return {**cls.own_settings(), **short}


@cache
def _path_names(cls: type[Declared]) -> list[str]:
    return [name for name, each in cls.own_settings().items() if each.is_path]


def _reader(name: str) -> property:
    return property(lambda sphere: sphere.stack.value(name), doc=SHORT_SETTINGS[name].tooltip)


for _name in SHORT_NAMES:
    setattr(Sphere, _name, _reader(_name))
