"""A scene tells materials of its objects through driven properties. So no material holds on to an object."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bpy.types import ID

from ...versions import is_marked


class Formula(NamedTuple):
    """This record describes a driver, which is simple enough to need no scripts."""

    expression: str
    variables: Mapping[str, tuple[ID, str]]  # each with its block and its path there


def drivers_of(scene: Any, key: str) -> list[Any]:
    curves = scene.animation_data.drivers if scene.animation_data else ()
    return [each for each in curves if each.data_path == f'["{key}"]']


def drive(scene: Any, key: str, formulas: Sequence[Formula]) -> None:
    """Give the scene a property with these drivers, or with none remove it. What is right already stays."""
    curves = drivers_of(scene, key)
    present = [
        Formula(
            curve.driver.expression,
            {each.name: (each.targets[0].id, each.targets[0].data_path) for each in curve.driver.variables},
        )
        for curve in curves
    ]
    if present == list(formulas) and is_marked(scene, key) == bool(formulas):
        return
    for curve in curves:
        scene.animation_data.drivers.remove(curve)
    scene.pop(key, None)
    if formulas:
        scene[key] = [0.0] * len(formulas)
    for index, formula in enumerate(formulas):
        driver = scene.driver_add(f'["{key}"]', index).driver
        for name, (block, path) in formula.variables.items():
            variable = driver.variables.new()
            target = variable.targets[0]
            variable.name, target.id_type, target.id, target.data_path = name, block.id_type, block, path
        driver.expression = formula.expression
    scene.update_tag()
