"""A painted look holds the finished maps of another. Only an export shows it."""

from dataclasses import field

from ...frozen import frozen
from ..look import FormatSupport, Look, PlainMaterial
from ..map_names import ALL_MAPS, Maps
from .painting import PaintSources


@frozen(kw_only=True)
class PaintedLook(Look):
    kind = "PAINTED"
    is_painted_already = True

    source: Look
    painted: Maps = field(compare=False)
    has_opacity_painted: bool = False

    @property
    def maps(self) -> tuple[str, ...]:
        return tuple(name for name in ALL_MAPS if name in self.painted)

    def paint(self, sources: PaintSources) -> Maps:
        return dict(self.painted)

    def plain_material(self) -> PlainMaterial:
        plain = self.source.plain_material()
        if not self.has_opacity_painted:
            return plain
        return PlainMaterial(has_alpha=True, is_matt=plain.is_matt, is_unlit=plain.is_unlit)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return self.source.export_losses(support)
