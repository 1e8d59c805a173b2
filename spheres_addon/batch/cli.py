"""The `spheres` command. Input is checked before Blender is loaded, so a refusal is immediate."""

import importlib.util
import os
import sys
from typing import NoReturn

from ..errors import SphereError, warnings_to
from .arguments import parse

DONE, FAILED, BAD_INPUT = 0, 1, 2


def main(arguments: list[str]) -> int:
    try:
        job = parse(arguments)
        if "bpy" not in sys.modules and importlib.util.find_spec("bpy") is None:
            raise RuntimeError("writing a file needs Blender: install this package with its extra, [bpy]")
        from .runner import run_job

        with warnings_to(lambda message: print(f"spheres: warning: {message}", file=sys.stderr)):
            run_job(job)
    except SystemExit:  # argparse has printed the help
        return DONE
    except Exception as error:
        print(f"spheres: error: {one_line(error)}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, SphereError) else FAILED
    return DONE


def one_line(error: Exception) -> str:
    return " ".join(str(error).split("\n")).strip() or type(error).__name__


def run() -> NoReturn:
    """Runs the command with this process's arguments, in Blender or in plain Python, and exits."""
    if getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", ""):
        sys.exit(main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))
    status = main(sys.argv[2:] if sys.argv[1:2] == ["--"] else sys.argv[1:])
    # The 4.2 wheel crashes in a normal exit after a glTF export, which would hide the true status.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
