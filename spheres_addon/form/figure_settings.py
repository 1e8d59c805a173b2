"""These settings give a globe the text of a figure, and place its legends."""

from typing import Any

from ..frozen import frozen
from . import choices
from .declaration import Affects, Declared, path_setting, setting


def _is_figure(form: Any) -> bool:
    return bool(form.traits.has_data or form.title or form.caption)


@frozen(kw_only=True)
class FigureSettings(Declared):
    group = "Figure"

    title: str = setting(
        "", "Title", "At the top of the camera's frame", shown=_is_figure, affects=Affects.LEGEND
    )
    caption: str = setting(
        "", "Caption", "Under the legends, such as the source", shown=_is_figure, affects=Affects.LEGEND
    )
    font: str = path_setting(
        "Font",
        "A TTF, OTF or WOFF file for the title, the legends and the labels",
        shown=_is_figure,
        affects=Affects.LEGEND | Affects.LABELS,
    )
    legend_place: str = setting(
        "AUTO",
        "Legend Place",
        "Where the legends stand in the camera's frame",
        choices=choices.LEGEND_PLACES,
        shown=_is_figure,
        affects=Affects.LEGEND,
    )
    legend_size: float = setting(
        1.0,
        "Legend Size",
        "Of the title and the legends. At 1 they can be read in a picture 640 pixels wide",
        least=0.1,
        most=2.4,
        soft=(0.4, 1.5),
        shown=_is_figure,
        affects=Affects.LEGEND,
    )
