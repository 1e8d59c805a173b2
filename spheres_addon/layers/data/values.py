"""Values colour the sphere's faces or tiles. The first layer is on the body, and a later one is a sheet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...data.binning import Binning, data_from
from ...data.regions import SHEET_CLEARANCE
from ...data.scales import Scale
from ...data.values import Data, sheet_on
from ...errors import SphereError
from ...files.contents import names_in
from ...files.grids.slices import Slice, parsed_slice
from ...files.times import Times
from ...files.vector import features
from ...form.conditions import shows_data
from ...form.declaration import (
    Affects,
    Kind,
    fraction_setting,
    path_setting,
    redeclare,
    setting,
)
from ...form.form import Counts, Form
from ...form.traits import FaceColors, Traits
from ...frozen import frozen
from ...looks.bodies.data import DataLook
from ...mesh.arrays import Floats
from ...part import Part, Role
from ..layer import Resolver
from ..site import Site
from .common import reduce_setting
from .scaled import Scaled

_ROLE = Role("VALUES", is_on_ground=True)


@frozen(kw_only=True)
class Values(Scaled[Data]):
    """A value for each face or tile, from a grid or a table"""

    kind, label, icon = "values", "Values", "COLOR"

    file: str = path_setting(
        "Data", "Values to show: a grid, a table with places or tile_id, a file of points, or an NPY"
    )
    field: str = setting("", "Field", "The variable or column, if there are several", kind=Kind.COLUMN)
    band: int = setting(
        1, "Band", "A grid's band or time step", least=1, soft=(1, 12), shown=lambda layer: not layer.is_table
    )
    at: str = setting(
        "",
        "Slice",
        "A step from 1, a date or a number with a unit, for each further dimension of a NetCDF grid: "
        "TIME=7, DEPTH=50m",
        shown=lambda layer: layer.at or not layer.is_table,
    )
    reduce: str = reduce_setting()
    lit: bool = redeclare(Scaled, "lit", affects=Affects.MESH | Affects.BAKE)
    opacity: float = fraction_setting(
        1.0, "Opacity", "Of the colours, over what lies below", affects=Affects.BAKE
    )
    height: float = setting(
        0.0,
        "Column Height",
        "Raise each face or tile: the top of the range by this share of the radius",
        least=0,
        most=100,
        soft=(0, 0.5),
        kind=Kind.HEIGHT,
        zero_means="off",
    )

    @property
    def has_scale(self) -> bool:
        return True

    @property
    def is_table(self) -> bool:
        return self.file.lower().endswith(features.POINT_FILES)

    @property
    def _shows_classes(self) -> bool:
        """A saved lit material has the colours of classes only for MODE."""
        return self.reduce == "MODE" or not self.lit

    def columns(self, name: str, resolve: Resolver) -> list[str] | None:
        return (
            names_in("data", resolve(self.file), self.reading) if self.is_table or name == "field" else None
        )

    def check(self, form: Form) -> None:
        super().check(form)
        parsed_slice(self.at)
        if self.has_steps and form.bake:
            raise SphereError("a bake holds one step of data: give data_frames or bake")
        if self.height and form.is_seen_up_close:
            raise SphereError("an adaptive sphere has no data_height, since its faces differ in size")

    def is_in_body(self, below: Traits) -> bool:
        return not (below.face_colors or below.sheets)

    def is_ground(self, below: Traits) -> bool:
        return self.is_in_body(below) and bool(self.height)

    def traits(self, below: Traits, form: Form) -> Traits:
        traits = super().traits(below, form)
        if not self.is_in_body(below):
            return replace(traits, sheets=below.sheets + 1)
        colors = FaceColors(self.color_map, self.opacity, self._shows_classes, self.has_steps, self.lit)
        return replace(traits, face_colors=colors, column_height=self.height)

    def extra_faces(self, form: Form, counts: Counts) -> int:
        corners = counts.triangles + 2 * counts.faces  # each side of a face may get a wall
        return corners * form.faces_in_quad if self.height else 0

    def notices(self, site: Site) -> Iterator[str]:
        form = site.form
        if not self.is_in_body(site.below):
            if form.traits.column_height:
                yield "it lies on the ground, where the columns of an earlier layer hide it"
        elif not shows_data(form) and form.material != "NONE":
            yield f"material {form.material_in_use()} does not show the colours of data: choose AUTO or DATA"
        elif self.opacity < 1 and not (form.texture or form.traits.has_relief or site.shares("opacity")):
            yield "data_opacity needs a texture or a relief to show under the data"

    def read(self, site: Site) -> Data:
        chosen = Slice("data", self.field, self.band, self.at, self.timing(site))
        binning = Binning(chosen, self.reduce, self.scale_options, self.reading, self._shows_classes)
        return data_from(site.faces, site.files.resolve(self.file), binning)

    def times(self, site: Site) -> Times | None:
        return site.source(self).times

    def _data(self, site: Site) -> Data:
        return site.source(self).on(site.timeline) if self.wants_time else site.source(self)

    def face_values(self, site: Site) -> Data | None:
        return self._data(site) if self.is_in_body(site.below) else None

    def parts(self, site: Site) -> Iterator[Part]:
        if self.is_in_body(site.below):
            return
        lift = SHEET_CLEARANCE * (1 + site.below.sheets)
        look = DataLook(
            colormap=self.color_map,
            has_classes=True,
            opacity=self.opacity,
            has_clear_gaps=self.has_steps,
            is_lit=self.lit,
        )
        yield site.overlay(
            _ROLE, look, lambda: sheet_on(site.ground(), self._data(site), lift, self.height), lift
        )

    def legend_scale(self, site: Site) -> Scale:
        scale = super().legend_scale(site)
        # A sheet leaves out the faces that have no value.
        return scale if self.is_in_body(site.below) else replace(scale, has_gaps=False)

    def bare_scale(self, source: Data) -> Scale:
        return source.scale

    def places(self, site: Site) -> Floats | None:
        data = site.source(self)
        has_value = ~np.isnan(data.values)
        return (
            data.faces.bin_centres()[has_value] if has_value.mean() < 0.5 else None
        )  # else it covers the globe
