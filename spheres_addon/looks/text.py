"""Text is black, with a white halo so that it can be read on any ground."""

from ..form.traits import ColorMap
from ..frozen import frozen
from .bodies.data import DataLook


@frozen(kw_only=True)
class TextLook(DataLook):
    """Each face has a grey: 0 for a letter, and 1 for its halo."""

    colormap: ColorMap = ColorMap("GREY")
