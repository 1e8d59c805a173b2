"""A scene's driven properties tell materials of its sun, and of spheres that may eclipse it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Collection, Object, Scene
from mathutils import Matrix

from ...errors import SphereError
from ...looks.air import CENTRE_KEY, GAS_KEY
from ...looks.catalogue import casts_shadow
from ..nodes import sun
from ..versions import is_marked
from . import stored

_MOST_NESTING = 8  # of collection instances


class _Formula(NamedTuple):
    """This record describes a driver, which is simple enough to need no scripts."""

    expression: str
    variables: Mapping[str, tuple[ID, str]]  # each with its block and its path there


class _Sun(NamedTuple):
    lamp: Any
    instancer: Object | None = None  # if it is within an instance of a collection
    matrix: Matrix | None = None  # then from the lamp's space to the instancer's


# This holds the names of the spheres of the last scene, while its number of objects stays the same.
_sphere_names: dict[tuple[int, int], list[str]] = {}


@persistent
def follow(scene: Scene, *others: object) -> None:
    """Link the scene to its sun. A linked sun stays for as long as it renders, or else the strongest wins."""
    if scene.library or not sun.is_sun_in_use():
        return
    found = sun_in(scene, sun.upgrade_old_groups())
    _drive(scene, sun.DIRECTION_KEY, _direction(found) if found else [])
    _drive(scene, sun.LIGHT_KEY, _light(found.lamp.data) if found else [])
    bodies = _eclipsers(scene) if found else []
    for index, key in enumerate(sun.BODY_KEYS):
        _drive(scene, key, _ball_of(bodies[index]) if index < len(bodies) else [])


def sun_in(scene: Scene, preferred: Object | None = None) -> _Sun | None:
    if not any(each.type == "SUN" for each in bpy.data.lights):
        return None
    collections = list(_rendered_collections(scene))
    curves = _drivers(scene, sun.DIRECTION_KEY)
    # The drivers themselves remember which object is linked.
    own = curves[0].driver.variables[0].targets[0].id if curves else preferred
    if own and _is_in(own, collections) and (found := next(_suns_of(own), None)):
        return found
    suns = (each for collection in collections for obj in collection.objects for each in _suns_of(obj))
    return max(suns, key=lambda each: each.lamp.data.energy, default=None)


def _rendered_collections(scene: Scene) -> Iterator[Collection]:
    waiting = [
        layer.layer_collection for layer in scene.view_layers if layer.use or len(scene.view_layers) == 1
    ]
    while waiting:
        if not (layer := waiting.pop()).collection.hide_render:
            waiting += layer.children
            if not layer.exclude:
                yield layer.collection


def _suns_of(obj: Any, nesting: int = 0) -> Iterator[_Sun]:
    """Yield the object if it is a sun, or else the suns that it instances."""
    if obj.hide_render:
        return
    if obj.type == "LIGHT" and obj.data.type == "SUN":
        yield _Sun(obj)
    elif obj.instance_type == "COLLECTION" and obj.instance_collection and nesting < _MOST_NESTING:
        for inner in obj.instance_collection.all_objects:
            for found in _suns_of(inner, nesting + 1):
                yield _Sun(found.lamp, obj, _placement(inner) @ (found.matrix or Matrix()))


def _placement(obj: Object) -> Matrix:
    """Return the world matrix, which Blender leaves stale on an object that is in no scene."""
    return (
        _placement(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
        if obj.parent
        else obj.matrix_basis
    )


def _direction(found: _Sun) -> list[_Formula]:
    if found.instancer is None or found.matrix is None:
        return [_Formula("z", {"z": (found.lamp, f"matrix_world[2][{axis}]")}) for axis in range(3)]
    expression = " + ".join(f"{name} * {found.matrix[row][2]:.6g}" for row, name in enumerate("xyz"))
    return [
        _Formula(
            expression,
            {name: (found.instancer, f"matrix_world[{k}][{axis}]") for k, name in enumerate("xyz")},
        )
        for axis in range(3)
    ]


def _light(light: Any) -> list[_Formula]:
    expression, paths = "color * energy", {"color": "color[{}]", "energy": "energy"}
    if hasattr(light, "exposure"):  # from Blender 4.5
        expression += " * pow(2, exposure) * (warmth if is_warm else 1)"
        paths |= {"exposure": "exposure", "warmth": "temperature_color[{}]", "is_warm": "use_temperature"}
    return [
        _Formula(expression, {name: (light, path.format(channel)) for name, path in paths.items()})
        for channel in range(3)
    ]


def _radius(root: Object) -> float:
    record = stored.record_of(root)
    return getattr(getattr(record, record.type, None), "radius", 0.0)


def _eclipsers(scene: Scene) -> list[Object]:
    """Return the largest spheres that cast shadows, if there are several and one of them has air."""
    if (key := (scene.session_uid, len(scene.objects))) not in _sphere_names or not all(
        name in scene.objects for name in _sphere_names[key]
    ):
        _sphere_names.clear()
        _sphere_names[key] = [obj.name for obj in scene.objects if stored.record_of(obj).built]
    roots = [scene.objects[name] for name in _sphere_names[key]]
    if len(roots) < 2 or not any(is_marked(each, GAS_KEY) for each in roots):
        return []
    collections = list(_rendered_collections(scene))
    roots = [each for each in roots if _casts_shadow(each) and _is_in(each, collections)]
    roots.sort(key=lambda each: -_radius(each) * each.matrix_world.median_scale)
    return roots if len(roots) > 1 else []


def _casts_shadow(root: Object) -> bool:
    try:
        return root.visible_shadow and not root.hide_render and casts_shadow(stored.as_built(root))
    except SphereError:  # it is from a newer release
        return False


def _is_in(obj: Object, collections: Sequence[Collection]) -> bool:
    return any(each.objects.get(obj.name) == obj for each in collections)


def _ball_of(root: Object) -> list[_Formula]:
    depth = root.get(CENTRE_KEY, (0, 0, 0))[2]  # of the centre, under a focus
    centre = [
        _Formula(
            f"x + z * {depth:.9g}",
            {"x": (root, f"matrix_world[3][{axis}]"), "z": (root, f"matrix_world[2][{axis}]")},
        )
        for axis in range(3)
    ]
    x_axis = {name: (root, f"matrix_world[0][{axis}]") for axis, name in enumerate("xyz")}
    return [*centre, _Formula(f"-{_radius(root):.7g} * sqrt(x * x + y * y + z * z)", x_axis)]


def _drivers(scene: Any, key: str) -> list[Any]:
    curves = scene.animation_data.drivers if scene.animation_data else ()
    return [each for each in curves if each.data_path == f'["{key}"]' and each.driver.variables]


def _drive(scene: Any, key: str, formulas: Sequence[_Formula]) -> None:
    """Give the scene a property with these drivers, or with none remove it. What is right already stays."""
    curves = _drivers(scene, key)
    present = [
        _Formula(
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


@persistent
def _before_saving(*arguments: object) -> None:
    for scene in bpy.data.scenes:
        follow(scene)


_handlers: Any = bpy.app.handlers
HANDLERS = (
    (_handlers.depsgraph_update_post, follow),
    (_handlers.render_init, follow),
    (_handlers.save_pre, _before_saving),
)
