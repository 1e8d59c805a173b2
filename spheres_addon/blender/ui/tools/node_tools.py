"""These operators and menus add the node groups: as a node, or as the modifier of a new object."""

from typing import Any

import bpy
from bpy.types import Context, Event, Menu

from ....errors import SphereError
from ....form.declaration import Choice, Setting
from ....settings.types.catalogue import SPHERE_TYPES
from ...nodes.modifiers import add_modifier
from ...primitives.catalogue import HELPER_GROUPS, SPHERE_GROUPS, node_group
from ...state.properties import as_property
from ..add_operators import PLACEMENT_PROPERTIES, make_active, placement_of
from ..operator_base import RefusingOperator

_TYPES = tuple(
    Choice(number, name, group.name, group.tooltip)
    for number, (name, group) in enumerate(SPHERE_GROUPS.items())
)
_TOOLTIPS = {group.name: group.tooltip for group in (*SPHERE_GROUPS.values(), *HELPER_GROUPS)}


class SPHERES_OT_add_procedural(RefusingOperator):
    """Add a sphere that a Geometry Nodes modifier makes, so that its settings can be keyed and driven"""

    bl_idname, bl_label = "spheres.add_procedural", "Add Procedural Sphere"
    __annotations__ = {
        "type": as_property(Setting("icosphere", "Type", "The kind of sphere", choices=_TYPES)),
        **PLACEMENT_PROPERTIES,
    }

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode != "EDIT_MESH" and context.scene.library is None

    def run(self, context: Context) -> None:
        name, matrix = SPHERE_GROUPS[self.properties.type].name, placement_of(self.properties, context)
        group = node_group(name)
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        obj.matrix_world = matrix
        add_modifier(obj, name, group)
        context.collection.objects.link(obj)
        make_active(context, [obj])


class SPHERES_OT_add_node(RefusingOperator):
    """Add one of the node groups of Spheres to the tree that is being edited"""

    bl_idname, bl_label = "spheres.add_node", "Add Sphere Node"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    __annotations__ = {"group": as_property(Setting("Icosphere", "Group", "Its name"))}

    @classmethod
    def poll(cls, context: Context) -> bool:
        tree = getattr(context.space_data, "edit_tree", None)
        return tree is not None and tree.type in ("GEOMETRY", "SHADER") and tree.library is None

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _TOOLTIPS.get(properties.group, "")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        editor: Any = context.space_data
        if context.region.type == "WINDOW":
            editor.cursor_location_from_region(event.mouse_region_x, event.mouse_region_y)
        if "FINISHED" in (result := self.execute(context)):
            bpy.ops.node.translate_attach_remove_on_cancel("INVOKE_DEFAULT")
        return result

    def run(self, context: Context) -> None:
        editor: Any = context.space_data
        tree, group = editor.edit_tree, node_group(self.properties.group)
        if group.contains_tree(tree) or group.type != tree.type:
            raise SphereError(f"{group.name!r} cannot go inside {tree.name!r}")
        for node in tree.nodes:
            node.select = False
        node = tree.nodes.active = tree.nodes.new(tree.bl_idname.replace("Tree", "Group"))
        node.node_tree, node.location, node.show_options = group, editor.cursor_location, False


class SPHERES_MT_procedural(Menu):
    bl_label = "Procedural"

    def draw(self, context: Context) -> None:
        for name, group in SPHERE_GROUPS.items():
            self.layout.operator(
                "spheres.add_procedural", text=group.name, icon=SPHERE_TYPES[name].icon
            ).type = name


class SPHERES_MT_nodes(Menu):
    bl_label = "Spheres"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        tree_type = getattr(context.space_data, "tree_type", "")
        for section in SPHERE_GROUPS.values(), HELPER_GROUPS:
            for group in (each for each in section if each.tree_type == tree_type):
                layout.operator("spheres.add_node", text=group.name).group = group.name
            layout.separator()


CLASSES = SPHERES_OT_add_procedural, SPHERES_OT_add_node, SPHERES_MT_procedural, SPHERES_MT_nodes
