"""An artist's edits to a look's colour ramps pass on to the next material, and so block no setting."""

from collections.abc import Mapping
from typing import Any

from bpy.types import Material

from ...form.declaration import as_json
from ...looks.look import Look
from ...looks.ramps import Stops
from ..nodes import ownership
from ..working_space import stops_from
from .library import has_recipe_for

_USUAL_MODES = {"interpolation": "LINEAR", "color_mode": "RGB", "hue_interpolation": "NEAR"}


def _ramp_nodes(material: Material, look: Look) -> dict[str, Any]:
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    return {
        node.label: node for node in nodes if node.type == "VALTORGB" and node.label in look.editable_ramps()
    }


def ramps_in(material: Material, look: Look) -> dict[str, Stops]:
    """Return the look's editable ramps as they are in the material now."""
    return {
        label: stops_from(tuple((stop.position, *stop.color) for stop in node.color_ramp.elements))
        for label, node in _ramp_nodes(material, look).items()
    }


def edited_ramps_of(material: Material, look: Look | None) -> dict[str, Stops]:
    """Return the ramps that are the user's, if the material was made for the look and has no other edit."""
    if not (look and look.has_ramps and not material.library and has_recipe_for(material, look)):
        return {}
    labels = {f"{node.name}: color_ramp": label for label, node in _ramp_nodes(material, look).items()}
    edited = {key.rpartition(".")[0] for key in ownership.edited_keys(material)}
    if not edited <= labels.keys():
        return {}
    inherited, now = ownership.recipe_values(material).get("ramps", {}), ramps_in(material, look)
    ramps = {label: tuple(map(tuple, stops)) for label, stops in inherited.items()}
    return ramps | {labels[key]: now[labels[key]] for key in edited}


def ramp_modes(material: Material, look: Look) -> list[tuple[str, str, str]]:
    """Return the label, option and value of each ramp that is not linear. NumPy cannot paint those."""
    return [
        (label, option, getattr(node.color_ramp, option))
        for label, node in _ramp_nodes(material, look).items()
        for option, usual in _USUAL_MODES.items()
        if getattr(node.color_ramp, option) != usual
    ]


def copy_ramp_modes(old: Material, old_look: Look, new: Material, new_look: Look) -> None:
    for label, option, value in ramp_modes(old, old_look):
        setattr(_ramp_nodes(new, new_look)[label].color_ramp, option, value)


def mark_unedited(material: Material, ramps: Mapping[str, Stops]) -> None:
    """Put the edited ramps in its recipe. It can then be replaced, and keeps them for any other user."""
    recipe = ownership.recipe_values(material) | {"ramps": ramps}
    ownership.remember(material, as_json(recipe, sort_keys=True))
