"""The command line's flags are made from the declared settings."""

import argparse
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from ..errors import SphereError
from ..files.paths import resolve_path
from ..outputs.formats import FORMATS
from ..settings.declaration import Setting, ValueType, as_word, unknown
from ..settings.placement import Placement
from ..settings.presets import PRESETS, preset_named
from ..settings.sphere import Sphere
from ..settings.types.catalogue import SPHERE_TYPES, check_not_foreign, sphere_type
from .job import Job, Outputs, keys_of
from .job_file import read_jobs
from .plan import Plan, file_plan, single_plan

_WORLDS = ", ".join(name.replace("_", "-") for name in PRESETS)


class Parser(argparse.ArgumentParser):
    def __init__(self, usage: str, description: str | None, epilog: str | None = None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__("spheres", usage, description, epilog, formatter_class=formatter, allow_abbrev=False)
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)")  # argparse's own misses -1e3

    def error(self, message: str) -> NoReturn:
        raise SphereError(re.sub(r"(\w{40})\w+", r"\1…", message))

    def parse(self, arguments: list[str]) -> dict[str, Any]:
        arguments = [re.sub(r"^--[\w-]+", lambda flag: as_flag(flag[0][2:]), each) for each in arguments]
        flags = list(self._option_string_actions)
        for flag in (each.split("=")[0] for each in arguments if each.startswith("--")):
            if flag not in flags:
                raise unknown("flag", flag, flags)
        return vars(self.parse_args(arguments))


def as_flag(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


def add_setting(group: "argparse._ArgumentGroup", setting: Setting, flag: str | None = None) -> None:
    details, default = _flag_details(setting)
    text = (
        f"{setting.tooltip} (default: {default})" if default and not setting.is_optional else setting.tooltip
    )
    flags = [flag or as_flag(setting.flag_name)]
    if setting.name == "output":
        flags.insert(0, "-o")
    group.add_argument(
        *flags, dest=setting.name, default=argparse.SUPPRESS, help=text.replace("%", "%%"), **details
    )


def _flag_details(setting: Setting) -> tuple[dict[str, Any], str]:
    """Return how argparse is to read a setting, and its default as a user would type it."""
    default = setting.default
    match setting.value_type:
        case ValueType.BOOL:
            return {"action": argparse.BooleanOptionalAction}, "on" if default else "off"
        case ValueType.CHOICE:
            return {"metavar": "|".join(as_flag(each.key)[2:] for each in setting.choices)}, as_flag(default)[
                2:
            ]
        case ValueType.VECTOR:
            return {"nargs": len(default), "type": float, "metavar": "X"}, " ".join(
                f"{part:g}" for part in default
            )
        case ValueType.RECORDS:
            assert setting.record
            required = setting.record.required()
            optional = [name for name in setting.record.settings() if name not in required]
            fields = " ".join(required).upper(), " ".join(optional).upper()
            return {"action": _AppendRecord, "nargs": "+", "const": setting.record, "metavar": fields}, ""
    words = {ValueType.INT: "N", ValueType.FLOAT: "X", ValueType.PATH: "FILE", ValueType.TEXT: "NAME"}
    return {"type": type(default), "metavar": words[setting.value_type]}, str(default)


class _AppendRecord(argparse.Action):
    """Each use of its flag gives one record's fields, in order. `const` is the record's class."""

    def __call__(self, parser: Any, namespace: Any, words: Any, flag: str | None = None) -> None:
        values = list(words)
        for index, setting in enumerate(list(self.const.settings().values())[: len(values)]):
            if setting.value_type in (ValueType.INT, ValueType.FLOAT):
                with suppress(ValueError):  # the record then refuses the word, and names its field
                    values[index] = float(values[index])
        vars(namespace).setdefault(self.dest, []).append(values)


def _type_parser(cls: type[Sphere]) -> Parser:
    parser = Parser(f"spheres {cls.type_name} [settings] --output FILE", cls.__doc__)
    output = parser.add_argument_group("Output")
    output.add_argument(
        "--name", default=argparse.SUPPRESS, help="The object's name (default: the output's stem)"
    )
    output.add_argument(
        "--preset", default=argparse.SUPPRESS, metavar="NAME", help=f"A world to start from: {_WORLDS}"
    )
    for setting in Outputs.settings().values():
        add_setting(output, setting)
    groups: dict[str, Any] = {}
    for setting in cls.settings().values():
        if setting.group not in groups:
            groups[setting.group] = parser.add_argument_group(setting.group)
        add_setting(groups[setting.group], setting)
    transform = parser.add_argument_group("Transform")
    for setting in Placement.settings().values():
        add_setting(transform, setting)
    return parser


def _jobs_parser() -> Parser:
    types = "\n".join(f"  {name:<13}{cls.__doc__}" for name, cls in SPHERE_TYPES.items())
    parser = Parser(
        "spheres TYPE [settings] --output FILE\n       spheres --preset NAME [settings] --output FILE\n"
        "       spheres --jobs FILE.toml [--only NAME]\n"
        "       spheres convert PICTURE OUTPUT --from PROJECTION --to PROJECTION",
        f"Writes spheres to files. `spheres TYPE --help` lists a type's settings.\n\ntypes:\n{types}"
        f"\n\npresets:\n  {_WORLDS}",
        "example:\n  spheres icosphere --resolution 16 --output ball.glb\n\n"
        f"formats: {' '.join(FORMATS)}\n"
        "exit status: 0 done, 2 bad input with nothing written, 1 any other failure",
    )
    group = parser.add_argument_group("Job files")
    group.add_argument("--jobs", required=True, metavar="FILE", help="Many spheres, in TOML")
    group.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="Just this job; may be repeated"
    )
    group.add_argument("--report", metavar="FILE", help="One report on all jobs, ending in .json")
    group.add_argument(
        "--preview", default=argparse.SUPPRESS, metavar="FILE", help="A picture of each: put {name} in it"
    )
    add_setting(group, Outputs.settings()["lods"])
    return parser


def parse(arguments: list[str]) -> Plan:
    flags = {each.split("=")[0].lower() for each in arguments}
    if "--preset" in flags and "--jobs" not in flags and arguments[0].startswith("-"):
        arguments = [_type_of_preset(arguments), *arguments]
    if arguments and not arguments[0].startswith("-"):
        return _parse_single(sphere_type(arguments[0]), arguments[1:], flags)
    if not flags & {"-h", "--help", "--jobs", "--job", "--only"}:
        raise SphereError(
            f"name a type first: one of {', '.join(SPHERE_TYPES)}; or try --preset, --jobs or --help"
        )
    if not flags & {"-h", "--help"}:
        _check_no_job_keys(flags)
    return _parse_job_file(arguments)


def _setting_names(flags: set[str]) -> list[str]:
    return sorted(as_word(flag[2:]) for flag in flags if flag.startswith("--"))


def _type_of_preset(arguments: list[str]) -> str:
    words = [part for each in arguments for part in each.split("=", 1)] + [""]
    name = words[[each.lower() for each in words].index("--preset") + 1]
    return preset_named(name).sphere_type.type_name


def _parse_single(cls: type[Sphere], arguments: list[str], flags: set[str]) -> Plan:
    if flags & {"--jobs", "--only"}:
        raise SphereError("--jobs and --only go without a type: the job file names the types")
    for name in _setting_names(flags):
        check_not_foreign(cls, name)
    return single_plan(Job.from_values(cls, _type_parser(cls).parse(arguments), Path.cwd()))


def _check_no_job_keys(flags: set[str]) -> None:
    keys = {key for cls in SPHERE_TYPES.values() for key in keys_of(cls)} - {"report", "preview", "lods"}
    for name in _setting_names(flags):
        if name in keys:
            raise SphereError(f"with --jobs, {name} goes in the job file")


def _parse_job_file(arguments: list[str]) -> Plan:
    values = _jobs_parser().parse(arguments)
    path, only, report = (values.pop(key) for key in ("jobs", "only", "report"))
    preview = values.pop("preview", "")
    path = resolve_path(path, Path.cwd())
    jobs = read_jobs(path, values)
    for index, job in enumerate(jobs):
        if preview and (not only or job.name in only):
            jobs[index] = replace(job, outputs=replace(job.outputs, preview=str(Path(preview).absolute())))
    return file_plan(path, jobs, only, report and resolve_path(report, Path.cwd()))
