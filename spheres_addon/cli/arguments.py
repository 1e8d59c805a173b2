"""The command line's words become a plan."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import SphereError, about
from ..files.paths import resolve_path
from ..form.declaration import as_word
from ..layers.layer import Family
from ..outputs.formats import FORMATS
from ..settings.placement import Placement
from ..settings.presets import preset_named
from ..settings.short_names import SHORT_NAMES
from ..settings.sphere import Sphere
from ..settings.types.catalogue import SPHERE_TYPES, check_not_foreign, sphere_type
from .flags import Parser, add_setting, layer_from_words
from .help import PRESET_NAMES, help_for
from .job import Job, Outputs, keys_of
from .job_file import read_jobs
from .plan import PROCESSES, Plan, file_plan, single_plan

# Each of these flags may be repeated, for a layer of data with each file.
_DATA_FILES = {
    name: short.kinds[0]
    for name, short in SHORT_NAMES.items()
    if short.target == "file" and short.kinds[0].family is Family.DATA
}


class _AppendLayer(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, words: Any, flag: str | None = None) -> None:
        with about(f"--layer {words[0]}"):
            vars(namespace).setdefault(self.dest, []).append(layer_from_words(words[0], words[1:]))


def _type_parser(cls: type[Sphere]) -> Parser:
    parser = Parser(f"spheres {cls.type_name} [settings] --output FILE", cls.__doc__)
    group = parser.add_argument_group()
    for flag in "--name", "--preset":
        group.add_argument(flag, default=argparse.SUPPRESS)
    group.add_argument("--layer", dest="layers", action=_AppendLayer, nargs="+", default=argparse.SUPPRESS)
    add_setting(group, PROCESSES)
    for declared in Outputs, cls, Placement:
        for setting in declared.settings().values():
            add_setting(group, setting, repeats=setting.name in _DATA_FILES)
    return parser


def _with_repeated_files(values: dict[str, Any]) -> dict[str, Any]:
    """Return the values with a layer for each file of a flag that was given several times."""
    layers = []
    for name in (each for each in _DATA_FILES if each in values):
        first, *others = values[name]
        values[name] = first
        layers += [_DATA_FILES[name]().changed(file=path) for path in (first, *others) if others]
    return values | {"layers": [*layers, *values.get("layers", ())]} if layers else values


def _jobs_parser() -> Parser:
    types = "\n".join(f"  {name:<13}{cls.__doc__}" for name, cls in SPHERE_TYPES.items())
    parser = Parser(
        "spheres TYPE [settings] --output FILE\n       spheres --preset NAME [settings] --output FILE\n"
        "       spheres --jobs FILE.toml [--only NAME]\n"
        "       spheres convert PICTURE OUTPUT --from PROJECTION --to PROJECTION",
        f"Writes spheres to files. `spheres TYPE --help` shows a type's settings.\n\ntypes:\n{types}"
        f"\n\npresets:\n  {PRESET_NAMES}",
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
    add_setting(group, Outputs.settings()["image_format"])
    add_setting(group, PROCESSES)
    group.add_argument("--version", action="store_true", default=argparse.SUPPRESS, help="Print the version")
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
    if asked := [index for index, each in enumerate(arguments) if each.lower() in ("-h", "--help")]:
        topics = [each for each in arguments[asked[0] + 1 :][:1] if not each.startswith("-")]
        print(help_for(cls, *topics))
        raise SystemExit
    for name in _setting_names(flags):
        check_not_foreign(cls, name)
    values = _with_repeated_files(_type_parser(cls).parse(arguments))
    processes = PROCESSES.checked(values.pop("processes", 1))
    return replace(single_plan(Job.from_values(cls, values, Path.cwd())), processes=processes)


def _check_no_job_keys(flags: set[str]) -> None:
    keys = {key for cls in SPHERE_TYPES.values() for key in keys_of(cls)} - {
        "report",
        "preview",
        "lods",
        "image_format",
    }
    for name in _setting_names(flags):
        if name in keys:
            raise SphereError(f"with --jobs, {name} goes in the job file")


def _parse_job_file(arguments: list[str]) -> Plan:
    values = _jobs_parser().parse(arguments)
    path, only, report = (values.pop(key) for key in ("jobs", "only", "report"))
    preview, processes = values.pop("preview", ""), PROCESSES.checked(values.pop("processes", 1))
    path = resolve_path(path, Path.cwd())
    jobs = read_jobs(path, values)
    for index, job in enumerate(jobs):
        if preview and (not only or job.name in only):
            jobs[index] = replace(job, outputs=replace(job.outputs, preview=str(Path(preview).absolute())))
    return replace(
        file_plan(path, jobs, only, report and resolve_path(report, Path.cwd())), processes=processes
    )
