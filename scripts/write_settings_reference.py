"""Write docs/settings.md from the declared settings. A test fails when that page is stale."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from spheres_addon.cli.job import Outputs  # noqa: E402
from spheres_addon.form.declaration import Setting  # noqa: E402
from spheres_addon.layers import KINDS, Layer  # noqa: E402
from spheres_addon.settings.placement import Placement  # noqa: E402
from spheres_addon.settings.short_names import SHORT_NAMES, short_names_of  # noqa: E402
from spheres_addon.settings.sphere import Sphere  # noqa: E402
from spheres_addon.settings.types.catalogue import SPHERE_TYPES  # noqa: E402

PAGE = ROOT / "docs" / "settings.md"
INTRODUCTION = """# Settings

<!-- Written by scripts/write_settings_reference.py. Change the declarations, then run it. -->

A setting has one name as an operator's property, a stored setting, a Python argument and a job file's key.
Its flag has `-` for `_`. Lengths are in scene units and angles in degrees, but for the operators'
`rotation`, which is in radians as on Blender's own.
"""
LAYERS = """Every [layer](layers.md) has these two. The tables below give the other settings, with their
[short names](layers.md#short-names) on the sphere."""


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(map(shown, value))
    return f"{value:g}" if isinstance(value, int | float) else value and f"`{value}`"


def short_form(name: str | None) -> str:
    if name is None:
        return ""
    short = SHORT_NAMES[name]
    if short.is_shared:
        return f"`{name}`, shared"
    return f"`{name}`" + (f", by default {shown(short.off)}" if short.off not in (None, "", ()) else "")


def table(
    title: str, text: str, settings: Iterable[Setting], explained: set, short: dict | None = None
) -> Iterator[str]:
    yield f"## {title}\n"
    if text:
        yield f"{text}\n"
    titles = ["Setting", *["Short name"] * bool(short), "Default", "Allowed", "Meaning"]
    yield f"| {' | '.join(titles)} |\n{'|---' * len(titles)}|"
    for setting in settings:
        allowed = ", ".join(f"`{choice.key}`" for choice in setting.choices) or setting.allowed
        new = [choice for choice in setting.choices if choice not in explained]
        meaning = "<br>".join([setting.tooltip, *(f"`{choice.key}`: {choice.tooltip}" for choice in new)])
        names = f"`{setting.name}`" + (f" | {short_form(short.get(setting.name))}" if short else "")
        yield f"| {names} | {'' if setting.is_optional else shown(setting.default)} | {allowed} | {meaning} |"
    yield ""


def page() -> str:
    common, lines = Sphere.own_settings(), [INTRODUCTION]
    lines += table("Every type", "", common.values(), set())
    explained = {choice for setting in common.values() for choice in setting.choices}
    for name, cls in SPHERE_TYPES.items():
        own = [setting for key, setting in cls.own_settings().items() if setting != common.get(key)]
        absent = ", ".join(f"`{key}`" for key in common if key in cls.fixed)
        text = f"{cls.__doc__}. In Python: `{cls.__name__}`."
        if absent:
            text += f" It has no {absent}."
        lines += table(f"`{name}`", text, own, explained)
    lines += table("Layers", LAYERS, Layer.settings().values(), set())
    for name, kind in KINDS.items():
        own = [setting for key, setting in kind.settings().items() if key not in Layer.settings()]
        text = f"{kind.__doc__}. In Python: `layers.{kind.__name__}`."
        lines += table(f"Layer `{name}`", text, own, explained, short_names_of(kind))
        explained |= {choice for setting in own for choice in setting.choices}
    lines += table("Placement", "For the operators and batch.", Placement.settings().values(), set())
    lines += table(
        "Outputs", "For batch, with `name`, the object's name.", Outputs.settings().values(), set()
    )
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
