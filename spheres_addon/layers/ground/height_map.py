"""A height map is a source of relief that is read from a picture."""

from dataclasses import replace

import numpy as np

from ...errors import warn
from ...fields.field import HEIGHT
from ...fields.ground import height_map
from ...fields.ground.relief_stack import ReliefStack, measured_relief
from ...form import choices
from ...form.declaration import (
    path_setting,
    setting,
)
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Family, Layer
from ..site import Site
from .common import SHAPES_LAND, flat_sea_setting, land_setting, relief_setting, with_source

GIVEN_ARRAY = "<heights>"  # stands for the file, where a program passes the heights themselves


@frozen(kw_only=True)
class HeightMap(Layer):
    """Relief from a picture"""

    kind, label, icon, family = "height_map", "Height Map", "IMAGE_DATA", Family.GROUND

    file: str = path_setting(
        "Height Map",
        "A picture that moves the vertices: lat/lon, or in the image layout",
        takes_image=True,
        is_picture=True,
        affects=SHAPES_LAND,
    )
    relief: float = relief_setting()
    channel: str = land_setting(
        "RED", "Channel", "What in the height map is the height", choices=choices.HEIGHT_CHANNELS
    )
    zero: float = land_setting(0.0, "Base Height", "The value in the height map that stays at the radius")
    span: float = setting(
        1.0,
        "Height Range",
        "The height that Relief stands for. With the real planet's radius, Relief is the exaggeration",
        positive=True,
    )
    flat_sea: bool = flat_sea_setting()

    def traits(self, below: Traits, form: Form) -> Traits:
        pictures = *below.height_pictures, (self.file, self.relief / self.span)
        return replace(
            with_source(below, has_sea=self.flat_sea),
            height_pictures=pictures,
        )

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack:
        projection = None if self.file == GIVEN_ARRAY else site.form.projection()
        grid = site.files.height_grid("height_map", self.file, self.channel, projection)
        # A picture that is not lat/lon has no middle to choose.
        centre = projection.frame.centre if projection else site.form.map_center
        field = height_map.HeightMap(grid, centre, self.zero)
        low, high = field.bounds[HEIGHT]
        description = (
            f"{grid.name} runs from {low:g} to {high:g}, with relief {self.relief:g}, "
            f"height_zero {self.zero:g} and height_span {self.span:g}"
        )
        gain, has_sea = self.relief / self.span, site.form.traits.has_sea
        stack = ReliefStack.of_source(
            lambda steps: measured_relief(field, steps, self.zero, gain, description, has_sea=has_sea),
            site.steps,
        )
        if 0 < np.ptp(stack.for_mesh.bounds) < 1e-5:
            warn(f"relief is too slight to see: {description}")
        if grid.missing:
            warn(f"{grid.name} has NaN in {grid.missing:,} pixels, which count as height_zero")
        return stack.on(below)
