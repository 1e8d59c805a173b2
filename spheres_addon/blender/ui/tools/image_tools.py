"""This operator converts an image in the open file."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Context, Event

from ....errors import SphereError
from ....files.image_reading import read_image
from ....files.image_sets import FACE_WORDS
from ....form.declaration import Setting
from ....outputs.image_conversion import Conversion, converted
from ...images import datablocks
from ...paths import resolved
from ...state.properties import as_property, values_of
from ...transaction import all_or_nothing
from ..operator_base import RefusingOperator


class SPHERES_OT_convert_image(RefusingOperator):
    """Make a copy of a picture in another projection. It is packed into this file"""

    bl_idname, bl_label = "spheres.convert_image", "Convert Projection"
    __annotations__ = {
        "image": as_property(Setting("", "Image", "Its name; by default, the Image Editor's")),
        **{name: as_property(each) for name, each in Conversion.settings().items()},
    }

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if shown := getattr(context.space_data, "image", None):
            self.properties.image = shown.name
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop_search(self, "image", bpy.data, "images")
        for name in Conversion.settings():
            layout.prop(self, name)

    def run(self, context: Context) -> None:
        conversion, editor = Conversion(**values_of(Conversion, self)), cast(Any, context.space_data)
        name = self.properties.image
        image = bpy.data.images.get(name) if name else getattr(editor, "image", None)
        if image is None or not all(image.size):
            raise SphereError(f"image must name a picture in this file, not {name!r}")
        if conversion.source == "CUBE_FACES":
            source = read_image("image", resolved(image.filepath), as_faces=True)
        else:
            source = datablocks.image_data_of("image", image)
        is_data = image.colorspace_settings.is_data
        if is_data and conversion.content == "COLOR":
            conversion = replace(conversion, content="DATA")
        pixels = converted(source, conversion, f"image {image.name!r}", add_alpha=True)
        if source.profile:
            source.profile.warn_of_loss("an image in Blender")
        words = FACE_WORDS if conversion.target == "CUBE_FACES" else (conversion.target.lower(),)
        with all_or_nothing() as new_blocks:
            for word, part in zip(words, np.split(pixels, len(words), axis=1), strict=True):
                name = f"{Path(image.name).stem} {word}"
                copy = new_blocks.add(datablocks.packed(name, part, data=conversion.content != "COLOR"))
                copy.use_fake_user = True
        if hasattr(editor, "image"):
            editor.image = copy
        self.report({"INFO"}, f"Made {copy.name!r}")
