"""An elevation is a source of relief that is read from a grid of real heights."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ...fields.field import HEIGHT, Field, Steps
from ...fields.ground import grids
from ...fields.ground.height_map import HeightGrid
from ...fields.ground.relief import Relief
from ...fields.ground.relief_stack import ReliefStack, measured_relief
from ...files.cache import cached_by_file, file_version
from ...files.contents import names_in
from ...files.grids.arrays import read_array
from ...files.grids.grid import EARTH_RADIUS
from ...form.declaration import Kind, path_setting, setting
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ..layer import Family, Layer, Resolver
from ..site import Site
from .common import SHAPES_LAND, flat_sea_setting, land_setting, with_source


@cached_by_file(2)
def _read_metres(setting: str, file: Path) -> HeightGrid:
    what = f"{setting} {str(file)!r}"
    return HeightGrid(read_array(what, file), what)


@frozen(kw_only=True)
class Elevation(Layer):
    """Relief from a grid of real heights"""

    kind, label, icon, family = "elevation", "Elevation", "VIEW_PERSPECTIVE", Family.GROUND

    file: str = path_setting(
        "Elevation", "A grid of heights: GeoTIFF, NetCDF, PDS, ISIS, or NPY in metres", affects=SHAPES_LAND
    )
    field: str = land_setting("", "Variable", "Which one, if the grid has several", kind=Kind.COLUMN)
    exaggeration: float = setting(1.0, "Exaggeration", "The factor on the grid's heights", soft=(0, 100))
    body_radius: float = setting(
        0.0,
        "Body Radius",
        "In metres. 0 means that of the file's body, or else the Earth's",
        least=0,
        zero_means="auto",
    )
    flat_sea: bool = flat_sea_setting()

    def columns(self, name: str, resolve: Resolver) -> list[str]:
        return names_in("elevation", resolve(self.file))

    def traits(self, below: Traits, form: Form) -> Traits:
        return with_source(below, has_sea=self.flat_sea)

    def raised(self, site: Site, below: ReliefStack | None) -> ReliefStack:
        return ReliefStack.of_source(partial(self._relief, site), site.steps).on(below)

    def _relief(self, site: Site, steps: Steps) -> Relief:
        file = site.files.resolve(self.file)
        heights: Field
        if file.suffix.lower() == ".npy":
            heights = grids.ElevationArray(_read_metres("elevation", file), site.form.map_center, 0)
            body_radius = EARTH_RADIUS
        else:
            heights = elevation = grids.Elevation(file, self.field, steps, file_version("elevation", file))
            body_radius = elevation.body_radius
        low, high = heights.bounds[HEIGHT]
        description = (
            f"elevation {str(file)!r} runs from {low:g} to {high:g} m, "
            f"with exaggeration {self.exaggeration:g}"
        )
        gain = self.exaggeration / (self.body_radius or body_radius)
        relief = measured_relief(heights, steps, 0, gain, description, has_sea=site.form.traits.has_sea)
        return replace(relief, metres=1.0)
