"""Data has its legend's colours only under a view transform that leaves colours as they are."""

from contextlib import suppress
from typing import Any

_PLAIN_VIEWS = "Un-tone-mapped", "Standard"  # ACES's name and Blender's


def has_true_colors(scene: Any) -> bool:
    view = scene.view_settings
    return view.view_transform in _PLAIN_VIEWS and (view.look, view.exposure, view.gamma) == ("None", 0, 1)


def show_true_colors(scene: Any) -> None:
    view = scene.view_settings
    for name in _PLAIN_VIEWS:  # The last that exists stays.
        with suppress(TypeError):
            view.view_transform = name
    view.look, view.exposure, view.gamma = "None", 0, 1
