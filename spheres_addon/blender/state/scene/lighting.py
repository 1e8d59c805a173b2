"""A scene's driven properties tell materials of its sun, and of spheres that may eclipse it."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Collection, Object, Scene
from mathutils import Matrix, Vector

from ....errors import SphereError
from ....looks.air import CENTRE_KEY, GAS_KEY, black_body
from ....looks.bodies.catalogue import casts_shadow
from ....looks.space import magnification_of
from ...nodes import sun
from ...versions import ALWAYS_USES_NODES, is_marked
from .. import stored
from .air import follow_air, note_empty_air
from .driven import Formula, drive, drivers_of

_MOST_NESTING = 8  # of collection instances


class _Sun(NamedTuple):
    lamp: Any
    instancer: Object | None = None  # if it is within an instance of a collection
    matrix: Matrix | None = None  # then from the lamp's space to the instancer's


# This holds the names of the spheres of the last scene, while its number of objects stays the same.
_sphere_names: dict[tuple[int, int], list[str]] = {}


@persistent
def follow(scene: Scene, *others: object) -> None:
    # A render from the window starts on a thread of its own, which must not change the scene.
    if threading.current_thread() is threading.main_thread():
        follow_sun(scene)


def follow_sun(scene: Scene, preferred: Object | None = None) -> None:
    """Link the scene to its sun. A linked sun stays for as long as it renders, or else the strongest wins."""
    if scene.library or not sun.is_sun_in_use():
        return
    found = sun_in(scene, preferred)
    drive(scene, sun.DIRECTION_KEY, _direction(found) if found else [])
    drive(scene, sun.LIGHT_KEY, _light(found.lamp.data, scene) if found else [])
    drive(scene, sun.DISC_KEY, _disc(found.lamp) if found else [])
    bodies = _eclipsers(scene) if found else []
    for index, key in enumerate(sun.BODY_KEYS):
        drive(scene, key, _ball_of(bodies[index]) if index < len(bodies) else [])
    follow_air(scene)


def sun_in(scene: Scene, preferred: Object | None = None) -> _Sun | None:
    if not any(each.type == "SUN" for each in bpy.data.lights):
        return None
    collections = list(_rendered_collections(scene))
    curves = drivers_of(scene, sun.DIRECTION_KEY)
    # The drivers themselves remember which object is linked.
    own = curves[0].driver.variables[0].targets[0].id if curves and curves[0].driver.variables else preferred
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
    if scene.background_set:
        yield from _rendered_collections(scene.background_set)


def rendered_objects(scene: Scene) -> list[Object]:
    found = (obj for each in _rendered_collections(scene) for obj in each.objects)
    return list(dict.fromkeys(found))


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


def direction_of(found: _Sun) -> Vector:
    """Return the way towards the sun, in world space."""
    matrix = (
        found.instancer.matrix_world @ found.matrix
        if found.instancer and found.matrix
        else found.lamp.matrix_world
    )
    return matrix.col[2].xyz.normalized()


def _direction(found: _Sun) -> list[Formula]:
    if found.instancer is None or found.matrix is None:
        return [Formula("z", {"z": (found.lamp, f"matrix_world[2][{axis}]")}) for axis in range(3)]
    expression = " + ".join(f"{name} * {found.matrix[row][2]:.6g}" for row, name in enumerate("xyz"))
    return [
        Formula(
            expression,
            {name: (found.instancer, f"matrix_world[{k}][{axis}]") for k, name in enumerate("xyz")},
        )
        for axis in range(3)
    ]


def _disc(lamp: Any) -> list[Formula]:
    return [Formula("x", {"x": each}) for each in ((lamp.data, "angle"), (lamp, "visible_camera"))]


def _light(light: Any, scene: Scene) -> list[Formula]:
    expression, paths = "color * energy", {"color": "color[{}]", "energy": "energy"}
    if hasattr(light, "exposure"):  # from Blender 4.5
        expression += " * pow(2, exposure) * (warmth if is_warm else 1)"
        paths |= {"exposure": "exposure", "warmth": "temperature_color[{}]", "is_warm": "use_temperature"}
    # EEVEE ignores a lamp's nodes.
    factors = _node_light(light) if scene.render.engine == "CYCLES" else (1, 1, 1)
    return [
        Formula(
            expression + ("" if factor == 1 else f" * {factor:.6g}"),
            {name: (light, path.format(channel)) for name, path in paths.items()},
        )
        for channel, factor in enumerate(factors)
    ]


def _node_light(light: Any) -> tuple[float, ...]:
    """Return the colour that a lamp's nodes give it, if they are an Emission of a constant or a Blackbody."""
    has_nodes = light.node_tree and (ALWAYS_USES_NODES or light.use_nodes)
    output = light.node_tree.get_output_node("CYCLES") if has_nodes else None
    emission = next((each.from_node for each in output.inputs[0].links), None) if output else None
    if emission is None or emission.type != "EMISSION":
        return 1, 1, 1
    color, strength = (_constant(each) for each in emission.inputs[:2])
    return tuple((np.resize(color, 3) * np.resize(strength, 3).mean()).tolist())


def _constant(socket: Any) -> Any:
    source = socket.links[0].from_socket if socket.is_linked else None
    if source and source.node.type == "BLACKBODY":
        return black_body(float(np.mean(_constant(source.node.inputs[0]))))
    return (source or socket).default_value if not source or source.node.type in ("RGB", "VALUE") else 1


def _radius(root: Object) -> float:
    sphere = stored.as_built(root)
    return sphere.radius * magnification_of(sphere.applied_matrix())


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


def _ball_of(root: Object) -> list[Formula]:
    """Return the centre in world space, and the negated radius."""
    offsets = dict(zip("xyz", root.get(CENTRE_KEY, (0, 0, 0)), strict=True))
    centre = [
        Formula(
            "w" + "".join(f" + {name} * {offset:.9g}" for name, offset in offsets.items()),
            {name: (root, f"matrix_world[{column}][{axis}]") for column, name in enumerate("xyzw")},
        )
        for axis in range(3)
    ]
    x_axis = {name: (root, f"matrix_world[0][{axis}]") for axis, name in enumerate("xyz")}
    return [*centre, Formula(f"-{_radius(root):.7g} * sqrt(x * x + y * y + z * z)", x_axis)]


@persistent
def _before_saving(*arguments: object) -> None:
    for scene in bpy.data.scenes:
        follow(scene)
        if not scene.library:  # Without the add-on, nothing would tell it of a new object.
            note_empty_air(scene, is_empty=False)


_handlers: Any = bpy.app.handlers
HANDLERS = (
    (_handlers.depsgraph_update_post, follow),
    (_handlers.render_init, follow),
    (_handlers.save_pre, _before_saving),
)
