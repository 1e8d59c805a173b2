"""These settings bring values, places and routes from files."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import SphereError
from ...files.grids.slices import parsed_slice
from .. import choices
from ..declaration import Affects, color_setting, fraction_setting, path_setting, setting
from .conditions import has_data, has_lines, has_rows, has_scales, shows_data
from .group import Counts, SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere


def _field(label: str, purpose: str, source: str, affects: Affects) -> Any:
    tooltip = f"The column or property that gives {purpose[0].lower()}{purpose[1:]}"
    return setting("", label, tooltip, shown=lambda values: getattr(values, source), affects=affects)


@dataclass(frozen=True, kw_only=True)
class DataSettings(SettingsGroup):
    group = "Data"

    data: str = path_setting(
        "Data", "Values to show: a grid, a CSV with places or tile_id, GeoJSON points, or an NPY"
    )
    data_field: str = setting("", "Field", "The variable or column, if there are several", shown=has_data)
    data_band: int = setting(1, "Band", "A grid's layer or time step", least=1, soft=(1, 12), shown=has_data)
    data_at: str = setting(
        "",
        "Slice",
        "A step of each further dimension of a NetCDF grid, from 1: TIME=7, DEPTH=1",
        shown=has_data,
    )
    data_reduce: str = setting(
        "MEAN",
        "Reduce",
        "For the values that fall on one face or tile",
        choices=choices.REDUCTIONS,
        shown=has_rows,
    )
    data_range: tuple[float, float] = setting(
        (0.0, 0.0),
        "Range",
        "The values at the ends of the colour map. 0, 0 means the least and the greatest",
        components=("From", "To"),
        shown=has_scales,
        zero_means="auto",
    )
    data_scale: str = setting(
        "LINEAR", "Scale", "How values lie along the colour map", choices=choices.SCALES, shown=has_scales
    )
    data_opacity: float = fraction_setting(
        1.0,
        "Opacity",
        "Of data and coloured regions, over a texture or a terrain's colours",
        shown=lambda values: values.data or (values.regions and values.region_field),
        affects=Affects.BAKE,
    )
    data_frames: bool = setting(
        False, "Every Step", "Keep every step in time, for the dial Data Step", shown=has_rows
    )
    data_time_field: str = setting("", "Time Field", "The column with a table's step in time", shown=has_rows)
    colormap: str = setting(
        "VIRIDIS",
        "Colors",
        "The colour map",
        choices=choices.COLORMAPS,
        shown=has_scales,
        affects=Affects.BAKE,
        affects_if=shows_data,
    )
    data_height: float = setting(
        0.0,
        "Column Height",
        "Raise each face or tile: the top of the range by this share of the radius",
        least=0,
        most=100,
        soft=(0, 0.5),
        shown=has_data,
        zero_means="off",
    )
    markers: str = path_setting("Markers", "Points, from CSV or GeoJSON", affects=Affects.MARKERS)
    marker_size: float = setting(
        0.01,
        "Marker Size",
        "Across a marker, in radii",
        least=1e-5,
        most=1,
        soft=(0.002, 0.1),
        shown=lambda values: values.markers,
        affects=Affects.MARKERS,
    )
    marker_size_field: str = _field(
        "Size By", "A marker's area. The largest has the Marker Size", "markers", Affects.MARKERS
    )
    marker_color_field: str = _field("Color By", "A marker's colour", "markers", Affects.MARKERS)
    marker_color: tuple[float, float, float] = color_setting(
        (0.9, 0.08, 0.03), "Marker Color", shown=lambda values: values.markers, affects=Affects.NO_CACHE
    )
    lines: str = path_setting(
        "Lines", "Lines and outlines from GeoJSON, or a CSV of routes", affects=Affects.LINES
    )
    line_path: str = setting(
        "AUTO",
        "Path",
        "The way from one point of a line to the next",
        choices=choices.LINE_PATHS,
        shown=lambda values: values.lines,
        affects=Affects.LINES,
    )
    arc_height: float = setting(
        0.0,
        "Arc Height",
        "Lift a line's middle by this share of its length",
        least=0,
        most=10,
        soft=(0, 0.5),
        shown=lambda values: values.lines,
        affects=Affects.LINES,
        zero_means="off",
    )
    line_width_field: str = _field(
        "Width By", "A line's width. The widest has the Line Width", "lines", Affects.LINES
    )
    line_color_field: str = _field("Color By", "A line's colour", "lines", Affects.LINES)
    line_color: tuple[float, float, float] = color_setting(
        (1.0, 0.72, 0.12), "Line Color", shown=lambda values: values.lines, affects=Affects.NO_CACHE
    )
    graticule: float = setting(
        0.0,
        "Graticule",
        "Degrees between parallels and meridians; 0 is off",
        least=0,
        most=180,
        soft=(0, 45),
        affects=Affects.GRATICULE,
        zero_means="off",
    )
    line_width: float = setting(
        0.002,
        "Line Width",
        "Of lines and the graticule, in radii",
        least=1e-5,
        most=1,
        soft=(0.0005, 0.02),
        shown=has_lines,
        affects=Affects.LINES | Affects.GRATICULE,
    )
    embed_overlays: bool = setting(
        False,
        "Embed",
        "Sink markers, lines and the graticule halfway into the mesh, for printing. An STL always has this",
        shown=lambda values: values.markers or has_lines(values),
        affects=Affects.MARKERS | Affects.LINES | Affects.GRATICULE | Affects.REGIONS,
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if 0 < sphere.graticule < 0.25:
            raise SphereError(f"graticule must be 0, or at least 0.25 degrees, not {sphere.graticule:g}")
        parsed_slice(sphere.data_at)
        low, high = sphere.data_range
        if low >= high and sphere.data_range != (0, 0):
            raise SphereError(f"data_range must go from a lower value to a higher, not {sphere.data_range}")
        if sphere.data_scale == "LOG" and any(sphere.data_range) and low <= 0:
            raise SphereError(f"data_range must be above 0 for data_scale LOG, not {sphere.data_range}")
        if sphere.data_frames and sphere.data and sphere.bake:
            raise SphereError("a bake holds one step of data: give data_frames or bake")
        if sphere.material == "DATA" and not sphere.data:
            raise SphereError("material DATA needs a file as data")

    @staticmethod
    def extra_faces(sphere: "Sphere", counts: Counts) -> int:
        if not sphere.has_columns:
            return 0
        corners = counts.triangles + 2 * counts.faces  # each side of a face may get a wall
        return corners * sphere.faces_in_quad

    @property
    def has_columns(self) -> bool:
        return bool(self.data and self.data_height)

    @property
    def takes_means(self) -> bool:
        return self.data_reduce in ("MEAN", "AVERAGE")
