"""A type's help shows its shape and the common outputs on one screen, and the rest by topic."""

import textwrap
from collections.abc import Iterable

from ..form.declaration import Setting, ValueType, as_word, unknown
from ..layers import KINDS, Layer
from ..settings.placement import Placement
from ..settings.presets import BALLS, PRESETS
from ..settings.short_names import short_names_of
from ..settings.sphere import Sphere
from .flags import as_flag, meaning_of, placeholder
from .job import Outputs
from .plan import PROCESSES

PRESET_NAMES = ", ".join(name.replace("_", "-") for name in PRESETS | BALLS)

_WIDTH, _INDENT = 100, 26
_COMMON_OUTPUTS = "output", "preview", "lods"


def help_for(cls: type[Sphere], topic: str = "") -> str:
    sections = {
        "outputs": [*Outputs.settings().values(), PROCESSES],
        "transform": list(Placement.settings().values()),
    }
    for setting in cls.own_settings().values():
        sections.setdefault(setting.group.lower(), []).append(setting)
    topics = {name: _flags(name.title(), settings) for name, settings in sections.items()}
    topics |= {name: _layer_help(kind) for name, kind in KINDS.items() if cls.takes(kind)}
    if not topic:
        return _first_screen(cls, [each for each in sections["shape"] if not each.is_rare], list(sections))
    if as_word(topic) == "all":
        return "\n\n".join(topics.values())
    if as_word(topic) not in topics:
        raise unknown("topic", topic, [*topics, "all"])
    return topics[as_word(topic)]


def _first_screen(cls: type[Sphere], shape: list[Setting], sections: list[str]) -> str:
    return "\n".join(
        [
            f"usage: spheres {cls.type_name} [settings] --output FILE\n{cls.__doc__}\n",
            *map(_flag_row, [*shape, *(Outputs.settings()[name] for name in _COMMON_OUTPUTS)]),
            _row("--name NAME", "The object's name (default: the output's stem)"),
            _row("--preset NAME", f"One to start from: {PRESET_NAMES}"),
            _row("--layer KIND KEY=VALUE", "Adds a layer, and may be repeated"),
            "",
            _row("--help TOPIC", f"The other settings: {', '.join(sections)}, all"),
            _row(
                "--help KIND",
                f"A layer's settings: {', '.join(name for name, kind in KINDS.items() if cls.takes(kind))}",
            ),
        ]
    )


def _layer_help(kind: type[Layer]) -> str:
    rows, short = [f"--layer {kind.kind} KEY=VALUE ...\n{kind.__doc__}"], short_names_of(kind)
    for name, setting in kind.settings().items():
        flag = setting.flag_name if setting.record else short.get(name)
        alias = f". Short form: {as_flag(flag)}" if flag else ""
        rows.append(_row(f"{name}={placeholder(setting, ',')}", meaning_of(setting, ",") + alias))
    return "\n".join(rows)


def _flags(title: str, settings: Iterable[Setting]) -> str:
    return "\n".join([f"{title}:", *map(_flag_row, settings)])


def _flag_row(setting: Setting) -> str:
    flag = as_flag(setting.flag_name)
    if setting.value_type is ValueType.BOOL:
        return _row(f"{flag}, --no-{flag[2:]}", meaning_of(setting, " "))
    return _row(f"{flag} {placeholder(setting, ' ')}", meaning_of(setting, " "))


def _row(term: str, meaning: str) -> str:
    start, margin = f"  {term}  ".ljust(_INDENT), " " * _INDENT
    lines = textwrap.fill(
        meaning, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
    return f"{start.rstrip()}\n{lines}" if len(start) > _INDENT else start + lines[_INDENT:]
