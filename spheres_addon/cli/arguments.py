"""The command line's flags, made from the declared settings."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from ..errors import SphereError
from ..files.paths import resolve_path
from ..outputs.formats import FORMATS
from ..settings.declaration import Setting, as_word, unknown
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
    default = setting.default
    details: dict[str, Any]
    if isinstance(default, bool):
        details, default = {"action": argparse.BooleanOptionalAction}, "on" if default else "off"
    elif setting.choices:
        details = {"metavar": "|".join(as_flag(choice.key)[2:] for choice in setting.choices)}
        default = as_flag(default)[2:]
    elif isinstance(default, tuple):
        details = {"nargs": len(default), "type": float, "metavar": "X"}
        default = " ".join(f"{part:g}" for part in default)
    else:
        details = {
            "type": type(default),
            "metavar": {int: "N", float: "X", str: "FILE" if setting.is_path else "NAME"}[type(default)],
        }
    text = setting.tooltip + (f" (default: {default})" if default != "" else "")
    flags = ["-o"] * (setting.name == "output") + [flag or as_flag(setting.name)]
    group.add_argument(
        *flags, dest=setting.name, default=argparse.SUPPRESS, help=text.replace("%", "%%"), **details
    )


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
    names = sorted(as_word(flag[2:]) for flag in flags if flag.startswith("--"))
    if "--preset" in flags and "--jobs" not in flags and arguments[0].startswith("-"):
        words = [part for each in arguments for part in each.split("=", 1)] + [""]
        name = words[[each.lower() for each in words].index("--preset") + 1]
        arguments = [preset_named(name).sphere_type.type_name, *arguments]
    if arguments and not arguments[0].startswith("-"):
        cls = sphere_type(arguments[0])
        if flags & {"--jobs", "--only"}:
            raise SphereError("--jobs and --only go without a type: the job file names the types")
        for name in names:
            check_not_foreign(cls, name)
        return single_plan(Job.from_values(cls, _type_parser(cls).parse(arguments[1:]), Path.cwd()))
    if not flags & {"-h", "--help", "--jobs", "--job", "--only"}:
        raise SphereError(
            f"name a type first: one of {', '.join(SPHERE_TYPES)}; or try --preset, --jobs or --help"
        )

    for name in names if not flags & {"-h", "--help"} else ():
        if name not in ("report", "preview", "lods") and any(
            name in keys_of(cls) for cls in SPHERE_TYPES.values()
        ):
            raise SphereError(f"with --jobs, {name} goes in the job file")
    values = _jobs_parser().parse(arguments)
    path, only, report = (values.pop(key) for key in ("jobs", "only", "report"))
    preview = values.pop("preview", "")
    jobs = read_jobs(path := resolve_path(path, Path.cwd()), values)
    for place, job in enumerate(jobs):
        if preview and (not only or job.name in only):
            jobs[place] = replace(job, outputs=replace(job.outputs, preview=str(Path(preview).absolute())))
    return file_plan(path, jobs, only, report and resolve_path(report, Path.cwd()))
