"""A sphere's inputs are what its files and seeds give. They are read and checked before anything is built."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..data.binning import data_from
from ..data.faces import face_finder
from ..data.joining import RegionValues, values_of_regions
from ..data.labels import Typesetter
from ..data.overlays import Colors, colors_from
from ..data.regions import Triangulator
from ..data.scales import Scale
from ..data.values import Data
from ..fields.field import Bounds, Steps
from ..fields.relief import Relief
from ..files.features import Lines, Markers, read_lines, read_markers
from ..files.paths import check_readable
from ..files.regions import Regions, read_regions
from ..mesh.arrays import Floats
from ..settings.sphere import Sphere
from .relief_stack import ReliefFiles, relief_of


@dataclass(frozen=True)
class Inputs:
    """With none of them, a sphere is smooth."""

    relief: Relief | None = None
    data: Data | None = None
    markers: Markers | None = None
    lines: Lines | None = None
    regions: Regions | None = None
    region_values: RegionValues | None = None
    marker_colors: Colors | None = None
    line_colors: Colors | None = None
    # Only Blender has these two, and only regions, labels and the legend need them.
    triangulate: Triangulator | None = None
    typeset: Typesetter | None = None
    # By setting, this holds a text that changes whenever the setting's files do.
    file_versions: Mapping[str, str] = field(default_factory=dict)
    is_exact: bool = False  # Positions stay in double precision, for a mesh that gets an origin of its own.
    # A planet's even wall is found once, and kept here for all its chunks.
    even_walls: dict[Sphere, tuple[Floats, Floats]] = field(default_factory=dict)

    def scales(self) -> list[Scale]:
        """Return the scales of all that is coloured by its value."""
        return [
            each.scale
            for each in (self.data, self.region_values, self.marker_colors, self.line_colors)
            if each
        ]

    @property
    def bounds(self) -> Bounds:
        """Return the ground's least and greatest radius, as fractions of the sphere's."""
        low, high = self.relief.bounds if self.relief else (1.0, 1.0)
        if not self.data:
            return Bounds(low, high)
        sphere = self.data.faces.sphere
        return (
            Bounds(low - sphere.data_height, high)
            if sphere.inside
            else Bounds(low, high + sphere.data_height)
        )


NO_INPUTS = Inputs()


def inputs_of(sphere: Sphere, files: ReliefFiles, steps: Steps | None = None) -> Inputs:
    """Read the sphere's files. Its relief is for samples these `steps` apart, or for its vertices."""
    resolve = files.resolve
    markers = read_markers("markers", resolve(sphere.markers)) if sphere.markers else None
    lines = read_lines("lines", resolve(sphere.lines)) if sphere.lines else None
    regions = read_regions("regions", resolve(sphere.regions)) if sphere.regions else None
    table = resolve(sphere.region_table) if sphere.region_table else None
    if regions and table:
        check_readable("region_table", table)
    return Inputs(
        relief_of(sphere, files, steps or sphere.relief_steps()),
        data_from(face_finder(sphere), resolve(sphere.data)) if sphere.data else None,
        markers,
        lines,
        regions=regions,
        region_values=values_of_regions(sphere, regions, table) if regions else None,
        marker_colors=colors_from(sphere, markers and markers.properties, "marker_color_field"),
        line_colors=colors_from(sphere, lines and lines.properties, "line_color_field"),
    )
