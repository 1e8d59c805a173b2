"""A land mask says where the land lies."""

from dataclasses import replace

from ...errors import SphereError
from ...fields.ground.land_mask import MaskedLand
from ...fields.ground.relief_stack import ReliefStack
from ...form.declaration import path_setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Tool
from ..site import Site
from .common import SHAPES_LAND, Drawing


@frozen(kw_only=True)
class LandMask(Drawing):
    """Land and sea where a picture puts them"""

    kind, label, icon = "land_mask", "Land Mask", "BRUSH_DATA"
    tools = (Tool("spheres.paint_land", "Paint Land", "BRUSH_DATA"),)

    file: str = path_setting(
        "Land Mask",
        "A lat/lon picture: white is land, black is sea, and grey is left to the seed",
        takes_image=True,
        affects=SHAPES_LAND,
    )

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, has_relief=True, has_sea=True, is_world=True, seeds_ground=True)

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack:
        mask = site.files.height_grid("land_mask", self.file, "BRIGHTNESS", None)
        rows, columns = mask.values.shape
        if abs(columns - 2 * rows) > max(2, 0.01 * columns):
            raise SphereError(
                f"{mask.name} is {columns} × {rows}, but a lat/lon image is twice as wide as high"
            )
        ground = below or self.level_ground(site, is_sea=True)
        return ground.modified(
            lambda field: MaskedLand(field, mask, site.form.map_center, self.seed(site.form))
        )
