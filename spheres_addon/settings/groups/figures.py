"""These settings add regions, labels and a legend."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import SphereError
from ..declaration import Affects, color_setting, path_setting, setting
from .conditions import has_scales
from .group import SettingsGroup

if TYPE_CHECKING:
    from ..sphere import Sphere


def _has_regions(values: Any) -> bool:
    return bool(values.regions)


def _has_labels(values: Any) -> bool:
    return bool(values.label_field and (values.markers or values.regions))


@dataclass(frozen=True, kw_only=True)
class FigureSettings(SettingsGroup):
    group = "Data"

    regions: str = path_setting(
        "Regions", "Polygons to fill, from GeoJSON or TopoJSON", affects=Affects.REGIONS
    )
    region_key: str = setting(
        "",
        "Key",
        "What joins a table: a property and a column, as in ISO_A3=code",
        shown=_has_regions,
        affects=Affects.REGIONS,
    )
    region_field: str = setting(
        "",
        "Color By",
        "The property, or the table's column, that gives a region's value",
        shown=_has_regions,
        affects=Affects.REGIONS,
    )
    region_table: str = path_setting(
        "Table", "A CSV with the regions' values", shown=_has_regions, affects=Affects.REGIONS
    )
    region_height: float = setting(
        0.0,
        "Region Height",
        "Raise each as a prism: the top of the range by this share of the radius",
        least=0,
        most=100,
        soft=(0, 0.5),
        shown=_has_regions,
        affects=Affects.REGIONS,
        zero_means="off",
    )
    region_color: tuple[float, float, float] = color_setting(
        (0.8, 0.76, 0.64),
        "Region Color",
        shown=lambda values: values.regions and not values.region_field,
        affects=Affects.NO_CACHE,
    )
    label_field: str = setting(
        "",
        "Labels",
        "The column or property with the text of markers and regions",
        shown=lambda values: values.markers or values.regions,
        affects=Affects.LABELS,
    )
    label_size: float = setting(
        0.03,
        "Label Size",
        "Of the letters, in radii",
        least=1e-5,
        most=1,
        soft=(0.005, 0.1),
        shown=_has_labels,
        affects=Affects.LABELS,
    )
    show_legend: bool = setting(
        False,
        "Legend",
        "Show it in front of the scene's camera, and in previews",
        shown=has_scales,
        affects=Affects.NO_CACHE,
    )
    legend_title: str = setting(
        "", "Legend Title", "In place of the name of the values", shown=has_scales, affects=Affects.NO_CACHE
    )

    @staticmethod
    def check_group(sphere: "Sphere") -> None:
        if sphere.regions and sphere.region_table:
            if not sphere.region_key.partition("=")[0].strip():
                raise SphereError(
                    "region_table needs a region_key first: a property and a column, as in ISO_A3=code"
                )
            if sphere.data_frames and not sphere.data_time_field:
                raise SphereError("data_frames needs the column of region_table's steps as data_time_field")

    @property
    def has_labels(self) -> bool:
        return _has_labels(self)

    @property
    def has_scales(self) -> bool:
        return has_scales(self)
