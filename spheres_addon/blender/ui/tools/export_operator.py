"""These operators export a sphere and its struts."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Event, OperatorProperties

from ....errors import SphereError
from ....files.writing import write_text
from ....form.declaration import Choice, Kind, Setting
from ....outputs.assets import Asset
from ....outputs.dome_lists import DOME_FILES, dome_text
from ....outputs.formats import FORMATS
from ....settings.sphere import Sphere
from ...export.from_scene import check_outputs, export_sphere
from ...images.inputs import inputs_for
from ...materials.hazing import out_of_air
from ...paths import resolved
from ...state import saving, stored
from ...state.assembly import Assembly
from ...state.properties import as_property, values_of
from ..operator_base import RefusingOperator, in_object_mode

_FORMATS = Setting(
    "GLB",
    "Format",
    "For a name without an ending",
    choices=tuple(Choice(number, each[1:].upper(), each, "") for number, each in enumerate(FORMATS)),
)
_DOME_CONTENT = Setting(
    "STRUTS",
    "Content",
    "Which list",
    choices=tuple(Choice(number, key.upper(), key.title(), "") for number, key in enumerate(DOME_FILES)),
)
_BAKE = replace(
    Sphere.settings()["bake"], tooltip="The width of baked colour and normal maps; 0 is the sphere's own"
)


class SPHERES_OT_export(RefusingOperator):
    """Write the active sphere with its parts, for a game engine or another program"""

    bl_idname, bl_label = "spheres.export", "Export Sphere"
    bl_options = {"PRESET"}  # noqa: RUF012
    __annotations__ = {
        "filepath": as_property(Setting("", "File", "Its ending picks the format", kind=Kind.PATH)),
        "check_existing": as_property(Setting(True, "Check Existing", ""), options={"HIDDEN"}),
        "file_format": as_property(_FORMATS, update=lambda self, context: _follow_format(self, context)),
        "bake": as_property(_BAKE),
        **{name: as_property(each) for name, each in Asset.settings().items()},
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if (root := stored.root_of(context.active_object)) is None:
            return self.execute(context)
        own = self.properties
        own.filepath = str(
            Path(own.filepath).parent / f"{bpy.path.clean_name(root.name)}.{own.file_format.lower()}"
        )
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        root, own = stored.active_root(context), self.properties
        saving.adopt(root)
        if not own.filepath:
            raise SphereError("filepath is missing: name the file to write")
        path = resolved(own.filepath)
        path = path if path.suffix else path.with_suffix(f".{own.file_format.lower()}")
        with in_object_mode(context.active_object), out_of_air(Assembly.of(root).meshes.values()):
            files = export_sphere(root, path, Asset(**values_of(Asset, self)), _BAKE.checked(own.bake))
        self.report({"INFO"}, f"Wrote {', '.join(map(str, files))}")


def _follow_format(properties: OperatorProperties, context: Context) -> None:
    if browser := getattr(context.space_data, "params", None):
        browser.filename = f"{Path(browser.filename).stem}.{properties.file_format.lower()}"


class SPHERES_OT_export_struts(RefusingOperator):
    """Write a list of the active dome's struts, hubs or panels, or its plan"""

    bl_idname, bl_label = "spheres.export_struts", "Export Struts"
    __annotations__ = {
        key: SPHERES_OT_export.__annotations__[key] for key in ("filepath", "check_existing")
    } | {"content": as_property(_DOME_CONTENT, options={"HIDDEN", "SKIP_SAVE"})}

    def invoke(self, context: Context, event: Event) -> set[Any]:
        own, key = self.properties, self.properties.content.lower()
        # The last name is kept, but not so that one list is offered in the place of another.
        last = Path(own.filepath)
        stem = re.sub(f"_?({'|'.join(DOME_FILES)})$", "", last.stem)
        own.filepath = str(last.parent / f"{stem}{'_' * bool(stem)}{key}{DOME_FILES[key].ending}")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        root, path = stored.active_root(context), resolved(self.properties.filepath)
        sphere, record = stored.as_built(root), stored.record_of(root)
        key = self.properties.content.lower()
        if path.suffix.lower() != DOME_FILES[key].ending:
            raise SphereError(f"{key} {str(path)!r} must end in {DOME_FILES[key].ending}")
        check_outputs(root, [path])
        write_text(path, dome_text(key, inputs_for(sphere)))
        if "mark_struts" in sphere.settings() and not sphere.snaps:
            getattr(record, record.type).mark_struts = True
        self.report({"INFO"}, f"Wrote {path}")
