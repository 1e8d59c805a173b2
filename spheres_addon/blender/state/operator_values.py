"""An Add operator has a property for each setting and short name. What those cannot say is in `stack`."""

from typing import Any

from bpy.types import OperatorProperties

from ...settings.sphere import Sphere
from . import stored
from .properties import assign, assign_records, values_of


def base_of(properties: Any, preset: Sphere) -> Sphere:
    """Return the sphere whose layers the operator's short names change."""
    return (properties.stack and stored.from_text(properties.stack)) or preset


def sphere_of(properties: Any, preset: Sphere) -> Sphere:
    # A list cannot have a default in Blender, so the preset's records are put in before the first run.
    for name in preset.list_names():
        if getattr(preset, name) and not (properties.stack or properties.is_property_set(name)):
            assign_records(getattr(properties, name), getattr(preset, name))
    return type(preset)(stack=base_of(properties, preset).stack, **values_of(type(preset), properties))


def note_layers(properties: Any, sphere: Sphere) -> None:
    """Make these the layers that the redo panel shows. One that is then turned down to 0 stays in view."""
    properties.stack = stored.as_text(sphere)


def show(properties: OperatorProperties, sphere: Sphere) -> None:
    """Give the operator all the values of a sphere."""
    assign(properties, sphere)
    note_layers(properties, sphere)
