"""A layer that colours what it shows by a value has a scale of its own, and a legend."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...data.figure.layout import SizeKey
from ...data.scales import MOST_CLASSES, Scale, ScaleOptions, breaks_in
from ...errors import SphereError
from ...form import choices
from ...form.declaration import Affects, Kind, setting
from ...form.form import Form
from ...form.traits import ColorMap, Traits
from ...frozen import frozen
from ...looks.bodies.data import DataLook
from ...looks.colormaps import codes_in, ranks_classes
from ...looks.look import Color, Look
from ..layer import Layer, Source
from ..site import Site
from .common import FromFile


def _has_scale(layer: Layer) -> bool:
    return layer.has_scale


def _has_keys(layer: Layer) -> bool:
    return layer.has_keys


def _color_setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    return setting(
        default, label, tooltip, shown=_has_scale, affects=Affects.BAKE | Affects.LEGEND, **details
    )


def _scale_setting(default: Any, label: str, tooltip: str, **details: Any) -> Any:
    return setting(default, label, tooltip, affects_if=_has_scale, **{"shown": _has_scale} | details)


def titled(name: str, unit: str) -> str:
    """Return a legend's title with its unit, unless it has one."""
    has_unit = not unit or "(" in name or "[" in name or name.casefold().endswith(f" {unit}".casefold())
    return name if has_unit or unit == "%" else f"{name} ({unit})"


@frozen(kw_only=True)
class Scaled(FromFile[Source]):
    colormap: str = _color_setting("VIRIDIS", "Colors", "The colour map", choices=choices.COLORMAPS)
    reverse: bool = _color_setting(False, "Reverse", "Turn the colour map round")
    colors: str = _color_setting(
        "", "Own Colors", "In place of the colour map, from low to high: #ffffcc #253494", kind=Kind.WORDS
    )
    range: tuple[float, float] = _scale_setting(
        (0.0, 0.0),
        "Range",
        "The values at the ends of the colour map. 0, 0 means the least and the greatest",
        components=("From", "To"),
        zero_means="auto",
    )
    scale: str = _scale_setting(
        "LINEAR", "Scale", "How values lie along the colour map", choices=choices.SCALES
    )
    center: float = _scale_setting(
        0.0,
        "Center",
        "The value in the middle of a centered scale",
        shown=lambda layer: layer.has_scale and layer.scale == "CENTERED",
    )
    classes: int = _scale_setting(
        0,
        "Classes",
        "Show this many colours, with round breaks that follow the scale",
        least=0,
        most=MOST_CLASSES,
        soft=(0, 9),
        zero_means="off",
        shown=lambda layer: layer.has_scale and not layer.breaks,
    )
    breaks: str = _scale_setting(
        "", "Breaks", "The values between your own classes: 5 10 20", kind=Kind.WORDS
    )
    show_legend: bool = setting(
        False,
        "Legend",
        "Show it in front of the scene's camera, and in previews",
        shown=_has_keys,
        affects=Affects.NO_CACHE,
    )
    legend_title: str = setting(
        "", "Legend Title", "In place of the name of the values", shown=_has_keys, affects=Affects.LEGEND
    )
    legend_format: str = setting(
        "AUTO",
        "Numbers",
        "How the legend writes them",
        choices=choices.NUMBER_FORMATS,
        shown=_has_scale,
        is_rare=True,
        affects=Affects.LEGEND,
    )

    @abstractmethod
    def bare_scale(self, source: Source) -> Scale: ...

    def size_key(self, site: Site) -> SizeKey | None:
        return None

    @property
    def scale_options(self) -> ScaleOptions:
        return ScaleOptions(
            self.scale,
            self.range,
            self.center,
            breaks_in(self.breaks),
            self.classes,
            ranks_classes(self.color_map),
        )

    @property
    def color_map(self) -> ColorMap:
        classes = len(breaks_in(self.breaks)) + 1 if self.breaks.strip() else self.classes
        return ColorMap(self.colormap, codes_in(self.colors), self.reverse, classes)

    @property
    def has_keys(self) -> bool:
        return self.has_scale

    @property
    def has_legend(self) -> bool:
        return self.show_legend and self.has_keys

    def facts(self, affecting: Affects, *, with_paths: bool = True) -> dict[str, Any]:
        facts = super().facts(affecting, with_paths=with_paths)
        # A colour map reaches the mesh only by how classes lie along it.
        return facts | {"ranks": True} if self.has_scale and ranks_classes(self.color_map) else facts

    def legend_scale(self, site: Site) -> Scale:
        scale = self.bare_scale(site.source(self))
        number_format = scale.number_format if self.legend_format == "AUTO" else self.legend_format
        title = titled(self._title(scale.title), scale.unit)
        return replace(scale, colormap=self.color_map, title=title, number_format=number_format)

    def _title(self, own: str) -> str:
        return self.legend_title or (f"{self.name}: {own}" if self.name else own)

    def keys(self, site: Site) -> Iterator[Scale | SizeKey]:
        if self.has_scale:
            yield self.legend_scale(site)
        if sizes := self.size_key(site):
            has_own_title = self.has_scale and self.bare_scale(site.source(self)).title != sizes.title
            yield (
                sizes
                if has_own_title
                else sizes._replace(title="" if self.has_scale else self._title(sizes.title))
            )

    def notices(self, site: Site) -> Iterator[str]:
        if self.show_legend and self.owns("show_legend") and not self.has_keys:
            yield "show_legend needs a column that colours or sizes the layer"

    def check(self, form: Form) -> None:
        super().check(form)
        if self.color_map.classes == 1:
            raise SphereError("classes must be 0, or at least 2")
        low, high = self.range
        if low >= high and any(self.range):
            raise SphereError(f"data_range must go from a lower value to a higher, not {self.range}")
        if self.scale == "LOG" and any(self.range) and low <= 0:
            raise SphereError(f"data_range must be above 0 for data_scale LOG, not {self.range}")

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(super().traits(below, form), has_legends=below.has_legends or self.has_keys)

    def look(self, color: Color, opacity: float = 1.0, *, has_sides: bool = False) -> Look:
        if self.has_scale:
            return DataLook(colormap=self.color_map, has_classes=True, opacity=opacity, is_lit=self.lit)
        return self.plain_look(color, has_sides=has_sides)
