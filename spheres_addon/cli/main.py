"""This is the `spheres` command. Input is checked before Blender is loaded, so a refusal is immediate."""

import importlib.util
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ..errors import SphereError, warnings_to
from ..files.writing import protecting
from ..outputs.image_conversion import Conversion
from ..progress import progress_to
from ..settings.declaration import as_word
from .arguments import parse
from .convert_command import parse_conversion
from .plan import Plan
from .reports import write_report

DONE, FAILED, BAD_INPUT = 0, 1, 2


def main(arguments: list[str]) -> int:
    try:
        with _interruptible() as interruptions:
            if arguments and as_word(arguments[0]) == "convert":
                return _convert(*parse_conversion(arguments[1:]))
            plan = parse(arguments)
            with protecting(plan.uses):
                return _run_plan(plan, interruptions)
    except SystemExit:  # argparse has printed the help
        return DONE
    except KeyboardInterrupt:
        _print_to_stderr("error: interrupted")
        return FAILED
    except Exception as error:
        _print_to_stderr(f"error: {_one_line(error)}")
        return BAD_INPUT if isinstance(error, SphereError) else FAILED


@contextmanager
def _interruptible() -> Iterator[list[int]]:
    """Turn a signal into an exception, so that an unfinished file is removed, and note it in the list."""
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    handlers = {}
    for name in "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK", "SIGXCPU", "SIGXFSZ":
        if (each := getattr(signal, name, None)) and signal.getsignal(each) != signal.SIG_IGN:  # as by nohup
            # Without its signal, a size limit is an ordinary failed write.
            handlers[each] = signal.signal(each, signal.SIG_IGN if name == "SIGXFSZ" else interrupt)
    try:
        yield received
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler or signal.SIG_DFL)


def _require_blender() -> None:
    if "bpy" not in sys.modules and importlib.util.find_spec("bpy") is None:
        raise RuntimeError("writing a file needs Blender: install this package with its extra, [bpy]")


def _convert(image: Path, output: Path, conversion: Conversion) -> int:
    _require_blender()
    from ..blender.export.converted_images import convert_file

    with warnings_to(partial(_print_to_stderr, prefix="warning: ")), progress_to(_ProgressPrinter("")):
        for file in convert_file(image, output, conversion):
            print(f"Wrote {file}")
    return DONE


def _run_plan(plan: Plan, interruptions: list[int]) -> int:
    """Run each job, even after another has failed, and return the exit status."""
    _require_blender()
    from .runner import run_job

    for message in plan.warnings():
        _print_to_stderr(message, "warning: ")
    before = _versions_of(plan.written())
    entries = []
    failures: dict[str, Exception] = {}
    for job in plan.jobs:
        subject = plan.subject(job)
        try:
            with (
                warnings_to(partial(_print_to_stderr, prefix=f"warning: {subject}")),
                progress_to(_ProgressPrinter(subject)),
            ):
                entries.append(run_job(job, measure=bool(plan.report)))
        except Exception as error:
            if interruptions:  # within an exporter, Blender turns it into an ordinary error
                raise KeyboardInterrupt from None
            failures[job.label] = error.with_traceback(None)  # its frames would keep the job's arrays
            _print_to_stderr(f"error: {subject}{_one_line(error)}")
    is_refused = all(isinstance(error, SphereError) for error in failures.values())
    if failures and is_refused and not plan.from_file and _versions_of(plan.written()) == before:
        return BAD_INPUT
    if plan.report:
        write_report(plan.report, entries, {label: _one_line(error) for label, error in failures.items()})
    if failures and (plan.from_file or len(plan.jobs) > 1):
        _print_to_stderr(f"error: {len(failures)} of {len(plan.jobs)} jobs failed: {', '.join(failures)}")
    return FAILED if failures else DONE


def _versions_of(paths: list[Path]) -> dict[Path, tuple[int, int]]:
    """Return what changes when one of these files is written."""
    found = {path: path.stat() for path in paths if path.exists()}
    return {path: (each.st_ino, each.st_mtime_ns) for path, each in found.items()}


def _print_to_stderr(text: str, prefix: str = "") -> None:
    print(f"spheres: {prefix}{text}", file=sys.stderr, flush=True)


class _ProgressPrinter:
    """This listener prints a line for each quarter of a task, and more when it is slow."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._last_quarter = "", 0
        self._last_time = 0.0

    def __call__(self, task: str, fraction: float) -> None:
        quarter = task, int(4 * fraction)
        if quarter != self._last_quarter or time.monotonic() > self._last_time + 2:
            self._last_quarter = quarter
            self._last_time = time.monotonic()
            _print_to_stderr(f"{task}: {fraction:.0%}", self._subject)


def _one_line(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "not enough memory: ask for fewer faces or a smaller image"
    return " ".join(str(error).split("\n")).strip() or type(error).__name__


def run() -> NoReturn:
    """Run the command with this process's arguments, in Blender or in plain Python, and exit."""
    stdout: Any = sys.stdout
    stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a letter of a file's name
    if getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", ""):
        sys.exit(main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))
    _exit_at_once(main(sys.argv[2:] if sys.argv[1:2] == ["--"] else sys.argv[1:]))


def _exit_at_once(status: int) -> NoReturn:
    """Exit at once. The 4.2 wheel crashes in a normal exit, which would hide the true status."""
    if bpy := sys.modules.get("bpy"):
        with suppress(OSError):
            Path(bpy.app.tempdir).rmdir()  # as a normal exit would
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
