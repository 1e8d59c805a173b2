"""`save` does from Python what `--output` does."""

import os
import sys
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import Any

from ..errors import SphereError
from ..files.writing import protecting
from ..form.declaration import unknown
from ..layers.site import Files
from ..settings.placement import Placement
from ..settings.sphere import Sphere
from .job import Job, Outputs
from .on_demand import FILES
from .plan import single_plan
from .reports import write_report
from .runner import run_job


def files_here(sphere: Sphere) -> Files:
    """Return what reads a sphere's files: as Blender finds them, if it is loaded."""
    if "bpy" in sys.modules and sphere.paths():
        return import_module("..blender.images.inputs", __package__).BLENDER_FILES
    return FILES


def save(sphere: Sphere, path: str | os.PathLike[str], **outputs: Any) -> None:
    """Write the sphere to a file. The keywords are the command's outputs, `name` and the transform."""
    known = ["name", *Placement.settings(), *(each for each in Outputs.settings() if each != "output")]
    if isinstance(sphere, str | os.PathLike):
        raise SphereError("save takes the sphere first, and then the path")
    for key in outputs:
        if key in Sphere.settings():
            raise SphereError(f"{key} is a setting: give it to the sphere, and not to save")
        if key == "processes":
            raise SphereError("save works in this process: for several, use the command")
        if key not in known:
            raise unknown("output", key, known)
    files = files_here(sphere)
    sphere = sphere.changed({key: str(files.resolve(text)) for key, text in sphere.paths().items()})
    folder = Path(sys.modules["bpy"].data.filepath).parent if _starts_at_blend_file(path) else Path.cwd()
    plan = single_plan(Job.for_sphere(sphere, outputs | {"output": path}, folder.absolute()))
    with protecting(plan.uses), redirect_stdout(StringIO()):
        entries = [
            run_job(job, measure=bool(plan.report), files=files, owns_blender=False) for job in plan.jobs
        ]
        if plan.report:
            write_report(plan.report, entries, {})


def _starts_at_blend_file(path: object) -> bool:
    return "bpy" in sys.modules and str(path).startswith("//")
