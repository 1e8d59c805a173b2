"""This operator makes a planet from a folder of pictures."""

from typing import Any

from bpy.types import Context, Event
from mathutils import Matrix

from ....errors import SphereError
from ....form.declaration import Kind, Setting
from ....layers.planet_pictures import pictures_in, planet_settings
from ....settings.types.solid_types import Icosphere
from ...paths import resolved
from ...state.properties import as_property
from ...state.reconciler import create
from ...state.scene.window import note_added, show_textures
from ..add_operators import SUN_PROPERTY, make_active
from ..operator_base import RefusingOperator
from ..settings_layout import paragraph
from .view_tools import bring_sun


class SPHERES_OT_add_from_pictures(RefusingOperator):
    """Add a planet from a folder with its day, night, cloud, water and height pictures"""

    bl_idname, bl_label = "spheres.add_from_pictures", "Planet from Pictures"
    __annotations__ = {
        "directory": as_property(
            Setting("", "Folder", "With the pictures", kind=Kind.PATH), subtype="DIR_PATH"
        ),
        "filename": as_property(
            Setting("", "Day Picture", "Its name, if the folder has several"), subtype="FILE_NAME"
        ),
        "sun": SUN_PROPERTY,
    }

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.mode != "EDIT_MESH" and context.scene.library is None

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.properties.sun = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Blender tells an operator of each folder that is opened only if it has this method."""
        return False

    def draw(self, context: Context) -> None:
        try:
            for role, file in pictures_in(
                resolved(self.properties.directory), self.properties.filename
            ).items():
                self.layout.label(text=f"{role.title()}: {file.name}", translate=False)
        except SphereError as error:
            paragraph(self.layout, context, str(error), "INFO")
        self.layout.prop(self, "sun")

    def run(self, context: Context) -> None:
        if not self.properties.directory:
            raise SphereError("directory is missing: name the folder with the pictures")
        pictures = pictures_in(resolved(self.properties.directory), self.properties.filename)
        matrix = Matrix.Translation(context.scene.cursor.location)
        assembly = create(
            Icosphere(resolution=96, **planet_settings(pictures)), "Planet", context.collection, matrix
        )
        if self.properties.sun:
            bring_sun(context.scene)
        note_added(assembly.root)
        make_active(context, list(assembly.objects.values()))
        show_textures()
        self.report(
            {"INFO"}, "Took " + ", ".join(f"{file.name} for {role}" for role, file in pictures.items())
        )
