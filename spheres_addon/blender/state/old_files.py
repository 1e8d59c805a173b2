"""What earlier releases saved is migrated once, when it is loaded or appended. No other code knows of it."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Depsgraph, Material, Object, Scene

from ...errors import SphereError
from ...fields.air.medium import EARTH
from ...files.image_sets import file_exists
from ...form.declaration import as_json
from ...form.framing import Framing
from ...layers import Lines, Markers, Regions
from ...looks import recipes
from ...looks.look import Look
from ...part import CAMERA, CAMERA_KEY, CHUNK
from ...projection.frame import MapFrame
from ...settings.sphere import Sphere
from ..images.datablocks import GENERATED
from ..materials.library import OUTDATED, differing_keys, is_made_for, material_for, material_recipe
from ..nodes import ownership, sun
from ..nodes.graph import Graph
from ..nodes.sky.haze import own_haze
from ..nodes.sky.tables import table_node, use_table
from ..paths import portable_path, resolved
from ..transaction import NewBlocks
from ..versions import is_marked
from . import old_recipes, stored
from .assembly import Assembly, Relatives
from .own_materials import first_materials
from .scene import camera, lighting
from .scene.air import match_air, medium_of
from .slots import Restyling, restyle

_OLD_SUN_NODE = "Towards the Sun"
# The groups with these recipes marched through the air.
_GROUND_MARCH, _, _ = _MARCHES = tuple(
    recipes.of_facts(ownership.GROUP_SUBJECT, f".Sphere Air, {steps} Steps", ["Amount"])
    for steps in (6, 4, 16)
)
# Format 1 wrote other facts of a bake, and less of the look under data.
_CHANGED_KEYS = {"baked", "base"}


def migrate(objects: Iterable[Object]) -> None:
    """Bring these objects' spheres up to date. It costs nothing if they are."""
    if roots := _old_spheres(objects):
        _migrate_blocks(roots)


def _old_spheres(objects: Iterable[Object]) -> list[Object]:
    records = ((obj, stored.record_of(obj)) for obj in objects)
    return [obj for obj, record in records if record.built and record.version < stored.VERSION]


def _migrate_blocks(roots: list[Object]) -> None:
    relatives, materials, assemblies = Relatives(), dict[Material, Look | None](), []
    for root in roots:
        with suppress(SphereError):  # Settings that are damaged stay as they are, and their panel says so.
            _mark_parts(root, relatives)
            _migrate_settings(root)
            assembly = Assembly.of(root, relatives)
            assembly.list_parts()
            if not root.library:
                _mend_appended_paths(assembly)
                stored.link_files(root)
                assemblies.append(assembly)
            materials |= {each: assembly.built[key].look for key, each in first_materials(assembly).items()}
    saved = {each: each.get(ownership.RECIPE, "") for each in materials}
    for block in filter(ownership.has_recipe, (*bpy.data.materials, *bpy.data.node_groups)):
        _migrate_recipe(block)
    for image in (each for each in bpy.data.images if is_marked(each, GENERATED)):
        image[GENERATED] = old_recipes.upgraded_recipe(image[GENERATED])
    for material, look in materials.items():
        if look and saved[material]:
            _claim_for(look, material, saved[material])
    _migrate_sun()
    _migrate_air(assemblies)


def _migrate_settings(root: Object) -> None:
    record: Any = stored.record_of(root)
    record.accepted, record.built = map(_with_air_model, (record.accepted, record.built))
    accepted, built = (
        _as_it_looked(_with_own_reduction(each(root))) for each in (stored.as_accepted, stored.as_built)
    )
    record.property_unset(record.type)  # Format 1 kept a second copy of each value there.
    stored.accept(root, accepted)
    record.built = stored.as_text(built)


def _with_air_model(text: str) -> str:
    """Keep the glow of a sphere that was saved before air could scatter."""
    type_name, values = json.loads(text)
    return as_json([type_name, {"air_model": "GLOW"} | values]) if values.get("atmosphere") else text


def _mend_appended_paths(assembly: Assembly) -> None:
    """Mend the `//` paths that start at the file that it came from. No data-block stood for them there."""
    origins = (obj.data.library_weak_reference for obj in assembly.meshes.values())
    source = next((each.filepath for each in origins if each), "")
    record: Any = stored.record_of(assembly.root)
    if not source or source == record.get("appended_from"):
        return

    def mended(sphere: Sphere) -> Sphere:
        relative = {name: portable_path(path) for name, path in sphere.paths().items() if path[:2] == "//"}
        files = {name: (resolved(source).parent / path[2:]).resolve() for name, path in relative.items()}
        return sphere.changed(
            {
                name: str(file)
                for name, file in files.items()
                if file_exists(file) and file != resolved(relative[name])
            }
        )

    stored.amend(assembly.root, mended)


def _with_own_reduction(sphere: Sphere) -> Sphere:
    """Keep `data_reduce` for a region table beside data. A count that made all its values 1 was a fault."""
    value = sphere.stack.value
    is_spoilt = value("data_reduce") == "COUNT" and value("region_field")
    if not (value("data") and value("regions") and value("region_table")) or is_spoilt:
        return sphere
    index = sphere.stack.first(Regions)
    return sphere.changed({f"layers[{index}].reduce": value("data_reduce")})


def _as_it_looked(sphere: Sphere) -> Sphere:
    """Keep its data lit, its markers and lines still, and a table without regions unused."""
    if not sphere.traits.has_data:
        return sphere
    changes: dict[str, Any] = {"lit": True}
    for index, layer in enumerate(sphere.layers):
        if isinstance(layer, Markers | Lines) and layer.frames:
            changes[f"layers[{index}].frames"] = False
        elif isinstance(layer, Regions) and not layer.file:
            changes[f"layers[{index}].enabled"] = False
    return sphere.changed(changes)


def _mark_parts(root: Object, relatives: Relatives) -> None:
    """Give the first release's parts their keys and roles, and record what its camera was set to."""
    for child in relatives.children[root]:
        record = stored.record_of(child)
        if child.type == "CAMERA" and is_marked(child, camera.FRAMING):
            record.part, record.role = CAMERA_KEY, CAMERA.name
            child[camera.FRAMING] = old_recipes.upgraded_recipe(child[camera.FRAMING])
            if not is_marked(child, camera.WRITTEN):
                camera.note_as_written(
                    child, _framing_of(child[camera.FRAMING], stored.as_built(root).radius)
                )
        elif record.chunk and not record.part:
            record.part, record.role = record.chunk, CHUNK.name


def _framing_of(recipe: str, radius: float) -> Framing:
    values = json.loads(recipe)
    centre, mercator, *fractions = values["frame"]
    frame = MapFrame(centre, bool(mercator), *fractions)
    return Framing(frame, tuple(values["mask"]), tuple(values["axis_scale"]), radius)


def _migrate_recipe(block: ID) -> None:
    """Upgrade a recipe, and its snapshot, which holds the recipes of the blocks that its nodes point to."""
    if (recipe := old_recipes.upgraded_recipe(block[ownership.RECIPE])) == block[ownership.RECIPE]:
        return
    snapshot = old_recipes.completed_snapshot(
        json.loads(block[ownership.SNAPSHOT]), ownership.snapshot_of(block)
    )
    upgraded = {
        key: old_recipes.upgraded_recipe(value) if isinstance(value, str) else value
        for key, value in snapshot.items()
    }
    block[ownership.RECIPE], block[ownership.SNAPSHOT] = recipe, json.dumps(upgraded)


def _claim_for(look: Look, material: Material, saved: str) -> None:
    """Let a material count as made for its look, if only the form of its recipe is another."""
    recipe, wanted = ownership.recipe_values(material), json.loads(material_recipe(look, []))
    differing = differing_keys(material, look)
    unrecorded = old_recipes.unrecorded_keys(saved, wanted)
    if look.is_translucent and "to_sphere" not in recipe:  # Clouds from a picture had no detail by direction.
        unrecorded |= {"to_sphere", "inside", "focused"}
    if not recipe or not differing <= _CHANGED_KEYS | unrecorded:
        return
    if ("baked" in recipe) != ("baked" in wanted):
        return
    recipe = {key: value for key, value in recipe.items() if key not in differing}
    recipe |= {key: wanted[key] for key in differing & wanted.keys()}
    # Format 1's bumps ignored the object's scale, and its clouds all lamps but one, and the shutter.
    nodes: Any = material.node_tree.nodes
    if differing - {"baked"} or look.is_translucent or any(each.type == "BUMP" for each in nodes):
        recipe[OUTDATED] = True
    material[ownership.RECIPE] = as_json(recipe, sort_keys=True)


def _migrate_sun() -> None:
    """Make the sun's groups read the scene. Their drivers took the lamp along to other files."""
    lamp = None
    for tree in (each for each in bpy.data.node_groups if ownership.recipe_of(each) == sun.PLAIN_SUN_RECIPE):
        if _OLD_SUN_NODE in tree.nodes:
            lamp = _without_drivers(tree) or lamp
        ownership.remember(tree, sun.PLAIN_SUN_RECIPE)
    if lamp:
        for scene in bpy.data.scenes:
            lighting.follow_sun(scene, lamp)


def _migrate_air(assemblies: list[Assembly]) -> None:
    """Put the tables in the place of each march, so that edited materials get them too."""
    new_blocks = NewBlocks()
    for tree in [each for each in _marches() if not table_node(each)]:
        _refill_march(tree, new_blocks)
    for assembly in (each for each in assemblies if medium_of(each.root)):
        _renew_shell(assembly, new_blocks)
        match_air(assembly, new_blocks)
    for tree in [each for each in _marches() if not table_node(each).image]:  # No sphere has it.
        use_table(tree, EARTH, new_blocks)


def _marches() -> list[Any]:
    return [
        each for each in bpy.data.node_groups if ownership.recipe_of(each) in _MARCHES and not each.library
    ]


def _refill_march(tree: Any, new_blocks: NewBlocks) -> None:
    recipe, inner = tree[ownership.RECIPE], {each.node_tree for each in tree.nodes if each.type == "GROUP"}
    graph = Graph(tree, new_blocks)
    haze = own_haze(graph, graph.value("NodeGroupInput"), is_ground=recipe == _GROUND_MARCH)
    skylight = graph.scaled(haze.skylight, haze.is_estimated)
    outputs = haze.radiance, haze.transmittance, haze.sun_tint, haze.sunlight, skylight
    graph.node("NodeGroupOutput", dict(enumerate(outputs)))
    graph.arrange()
    ownership.remember(tree, recipe)
    ownership.release_groups(inner)


def _renew_shell(assembly: Assembly, new_blocks: NewBlocks) -> None:
    """Give the air's shell the material that lights props, unless its own is edited."""
    for key, material in first_materials(assembly).items():
        part = assembly.built[key]
        if part.inner_shells and part.look and is_made_for(material, part.look):
            change = Restyling(assembly.objects[key], part.look, material_for(part.look, new_blocks), False)
            restyle([change], Relatives())


def _without_drivers(tree: Any) -> Object | None:
    """Put the scene's property in the place of the driven node. Return the lamp that it followed."""
    node = tree.nodes[_OLD_SUN_NODE]
    drivers = tree.animation_data.drivers if tree.animation_data else ()
    curves = [each for each in drivers if each.data_path.startswith(node.path_from_id())]
    lamp = next((each.targets[0].id for curve in curves for each in curve.driver.variables), None)
    direction = tree.nodes.new("ShaderNodeAttribute")
    direction.attribute_type, direction.attribute_name = "VIEW_LAYER", sun.DIRECTION_KEY
    direction.location = node.location
    for link in node.outputs[0].links:
        tree.links.new(direction.outputs["Vector"], link.to_socket)
    for curve in curves:
        tree.animation_data.drivers.remove(curve)
    tree.nodes.remove(node)
    return lamp


@persistent
def _after_loading(*arguments: object) -> None:
    """Migrate all that the file has. A material may be there without its sphere, as after Edit Mode."""
    _migrate_blocks(_old_spheres(bpy.data.objects))


@persistent
def _after_update(scene: Scene, graph: Depsgraph) -> None:
    """Migrate what has just been appended or linked. Blender 4.2 has no handler for that."""
    if graph.id_type_updated("OBJECT"):
        migrate(each.id.original for each in graph.updates if isinstance(each.id, Object))


def migrate_open_file() -> None:
    """Migrate the file that is open when the add-on is turned on. While Blender starts, there is none yet."""
    if hasattr(bpy.data, "objects"):
        _after_loading()


_handlers: Any = bpy.app.handlers
HANDLERS = (_handlers.load_post, _after_loading), (_handlers.depsgraph_update_post, _after_update)
