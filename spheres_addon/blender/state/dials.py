"""A sphere's dials are custom properties of its root. A value or a key that the user gave is never lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isclose
from typing import Any

import bpy
from bpy.types import NodesModifier, Object

from ...errors import SphereError, warn
from ...form.dials import Dial
from ...looks.dial_modifier import DialModifier
from ...settings.sphere import Sphere
from ..nodes import ownership
from ..nodes.modifiers import generated_modifiers
from ..versions import animated_paths
from . import stored

_NAMES = "_spheres_dials"  # those of the root's properties that are dials, with spaces between


def check_dials(root: Any, sphere: Sphere) -> None:
    for name in sphere.dials_in_use():
        is_ours = name in root.get(_NAMES, "").split() and isinstance(root.get(name), int | float)
        if name in root and not is_ours:
            raise SphereError(
                f"the dial {name} needs the name of a custom property of {root.name!r}: rename that"
            )


def update_dials(root: Any, sphere: Sphere) -> None:
    """Add the dials that apply. One that the user has left alone follows its default, or goes."""
    wanted = sphere.dials_in_use()
    before = stored.as_built(root).dials_in_use() if _NAMES in root else {}
    for name in (each for each in before if each in root):
        if _is_user_set(root, name, before[name]):
            if name in wanted and wanted[name].default != before[name].default:
                warn(f"your dial {name} stays, and overrides that setting")
        elif name in wanted:
            root[name] = wanted[name].default
        else:
            del root[name]
    for name, dial in wanted.items():
        if name in root and name in before:  # The user may have given it another range or description.
            root.id_properties_ui(name).update(default=dial.default)
            continue
        root[name] = float(root.get(name, dial.default))
        least, most = dial.soft
        limits = {"min": dial.least, "max": dial.most, "soft_min": least, "soft_max": most}
        root.id_properties_ui(name).update(default=dial.default, description=dial.tooltip, step=1, **limits)
        root.property_overridable_library_set(f'["{name}"]', True)
    if wanted or _NAMES in root:
        root[_NAMES] = " ".join(sorted({*wanted, *root.get(_NAMES, "").split()} & set(root.keys())))
        root.update_tag()


def _is_user_set(root: Any, name: str, dial: Dial) -> bool:
    """Return whether a dial is animated, or is not at its default."""
    is_at_default = isinstance(root[name], int | float) and isclose(root[name], dial.default, abs_tol=1e-6)
    return not is_at_default or f'["{name}"]' in animated_paths(root)


def as_posed(root: Object) -> Sphere:
    """Return the built sphere as its dials show it at this frame."""
    sphere = stored.as_built(root)
    if not (dials := sphere.dials_in_use()):
        return sphere
    shown: Any = root.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return sphere.posed({name: shown[name] for name in dials if isinstance(shown.get(name), int | float)})


def dial_modifiers(objects: list[Object]) -> list[NodesModifier]:
    modifiers = (each for obj in objects for each in generated_modifiers(obj))
    return [each for each in modifiers if ownership.subject_of(each.node_group) == DialModifier.key()]


@contextmanager
def at_rest(objects: list[Object]) -> Iterator[None]:
    """Turn off the objects' dials for the block, so that rays meet them as they were built."""
    shown = [each for each in dial_modifiers(objects) if each.show_viewport]
    try:
        for each in shown:
            each.show_viewport = False
        yield
    finally:
        for each in shown:
            each.show_viewport = True
