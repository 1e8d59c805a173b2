"""A sphere's dials are custom properties of its root. A value or a key that the user gave is never lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isclose
from typing import Any

from bpy.types import Object

from ...errors import SphereError
from ...looks.dial_modifier import DialModifier
from ...settings.declaration import Setting
from ...settings.dials import dials_of
from ...settings.sphere import Sphere
from ..nodes import ownership
from ..nodes.modifiers import generated_modifiers
from ..versions import animated_paths
from . import stored


def check_dials(root: Object, sphere: Sphere) -> None:
    for name in dials_of(sphere):
        if not isinstance(root.get(name, 0.0), int | float):
            raise SphereError(
                f"the dial {name} needs the name of a custom property of {root.name!r}: rename that"
            )


def update_dials(root: Any, sphere: Sphere) -> None:
    """Add the dials that apply. One that the user has left alone follows its default, or goes."""
    wanted = dials_of(sphere)
    for name, dial in (dials_of(stored.as_built(root)) if stored.record_of(root).built else {}).items():
        if name in root and not is_turned(root, name, dial):
            if name in wanted:
                root[name] = wanted[name].default
            else:
                del root[name]
    for name, dial in wanted.items():
        root[name] = float(root.get(name, dial.default))
        least, most = dial.soft
        limits = {"min": dial.least, "max": dial.most, "soft_min": least, "soft_max": most}
        root.id_properties_ui(name).update(default=dial.default, description=dial.tooltip, step=1, **limits)
        root.property_overridable_library_set(f'["{name}"]', True)
    if wanted:
        root.update_tag()


def is_turned(root: Object, name: str, dial: Setting) -> bool:
    """Return whether a dial is animated, or is not at its default."""
    value = root.get(name, dial.default)
    is_at_default = isinstance(value, int | float) and isclose(value, dial.default, abs_tol=1e-6)
    animation: Any = root.animation_data
    return (
        not is_at_default or f'["{name}"]' in animated_paths(root) or bool(animation and animation.nla_tracks)
    )


@contextmanager
def at_rest(objects: list[Object]) -> Iterator[None]:
    """Turn off the objects' dials for the block, so that rays meet them as they were built."""
    shown = [
        each
        for obj in objects
        for each in generated_modifiers(obj)
        if each.show_viewport and ownership.subject_of(each.node_group) == DialModifier.name.lower()
    ]
    try:
        for each in shown:
            each.show_viewport = False
        yield
    finally:
        for each in shown:
            each.show_viewport = True
