"""This is the `spheres` command. Input is checked before Blender is loaded, so a refusal is immediate."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from ..errors import warnings_to
from ..files.writing import protecting
from ..form.declaration import as_word
from ..outputs.converted_files import convert_file
from ..parallel import core_count
from ..progress import progress_to
from ..version import VERSION
from .arguments import parse
from .convert_command import parse_conversion
from .outcomes import Outcome, is_bad_input, one_line, outcome_of
from .plan import Plan
from .reports import write_report
from .terminal import (
    CountPrinter,
    ProgressPrinter,
    blender_program,
    exit_at_once,
    interruptible,
    print_to_stderr,
)

DONE, FAILED, BAD_INPUT = 0, 1, 2


def main(arguments: list[str]) -> int:
    if "--version" in arguments:
        print(f"spheres {VERSION}")
        return DONE
    try:
        with interruptible() as interruptions:
            if arguments and as_word(arguments[0]) == "convert":
                return _convert(arguments[1:])
            with warnings_to(partial(print_to_stderr, prefix="warning: ")):
                plan = parse(arguments)
            with protecting(plan.uses):
                return _run_plan(plan, arguments, interruptions)
    except SystemExit:  # argparse has printed the help
        return DONE
    except KeyboardInterrupt:
        print_to_stderr("error: interrupted")
        return FAILED
    except Exception as error:
        print_to_stderr(f"error: {one_line(error)}")
        return BAD_INPUT if is_bad_input(error) else FAILED


def _convert(arguments: list[str]) -> int:
    with warnings_to(partial(print_to_stderr, prefix="warning: ")), progress_to(ProgressPrinter("")):
        for file in convert_file(*parse_conversion(arguments)):
            print(f"Wrote {file}")
    return DONE


def _run_plan(plan: Plan, arguments: list[str], interruptions: list[int]) -> int:
    """Run each job, even after another has failed, and return the exit status."""
    for message in plan.warnings():
        print_to_stderr(message, "warning: ")
    before = _versions_of(plan.written())
    size = min(plan.processes or core_count(), len(plan.jobs))
    outcomes = _in_processes(plan, arguments, size) if size > 1 else _in_turn(plan, interruptions)
    failures = {job.label: each for job, each in zip(plan.jobs, outcomes, strict=True) if each.error}
    is_refused = all(each.is_refused for each in failures.values())
    if failures and is_refused and not plan.from_file and _versions_of(plan.written()) == before:
        return BAD_INPUT
    if plan.report:
        entries = [each.entry for each in outcomes if each.entry]
        write_report(plan.report, entries, {label: each.error for label, each in failures.items()})
    if failures and (plan.from_file or len(plan.jobs) > 1):
        print_to_stderr(f"error: {len(failures)} of {len(plan.jobs)} jobs failed: {', '.join(failures)}")
    return FAILED if failures else DONE


def _in_turn(plan: Plan, interruptions: list[int]) -> list[Outcome]:
    outcomes = []
    for job in plan.jobs:
        subject = plan.subject(job)
        with (
            warnings_to(partial(print_to_stderr, prefix=f"warning: {subject}")),
            progress_to(ProgressPrinter(subject)),
        ):
            outcomes.append(
                outcome := outcome_of(job, measure=bool(plan.report), interruptions=interruptions)
            )
        if outcome.error:
            print_to_stderr(f"error: {subject}{outcome.error}")
    return outcomes


def _in_processes(plan: Plan, arguments: list[str], size: int) -> list[Outcome]:
    from .processes import Pool

    outcomes, progress = [Outcome()] * len(plan.jobs), CountPrinter(len(plan.jobs))
    with closing(Pool(arguments, len(plan.jobs), size).answers()) as answers:
        for number, outcome, printed, warnings in answers:
            outcomes[number] = outcome
            subject = plan.subject(plan.jobs[number])
            progress.clear()
            for message in warnings:
                print_to_stderr(message, f"warning: {subject}")
            print(printed, end="", flush=True)
            if outcome.error:
                print_to_stderr(f"error: {subject}{outcome.error}")
            progress.count_one()
    return outcomes


def _versions_of(paths: list[Path]) -> dict[Path, tuple[int, int]]:
    """Return what changes when one of these files is written."""
    found = {path: path.stat() for path in paths if path.exists()}
    return {path: (each.st_ino, each.st_mtime_ns) for path, each in found.items()}


def run() -> NoReturn:
    """Run the command with this process's arguments, in Blender or in plain Python, and exit."""
    stdout: Any = sys.stdout
    stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a letter of a file's name
    if blender_program():
        sys.exit(main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))
    exit_at_once(main(sys.argv[2:] if sys.argv[1:2] == ["--"] else sys.argv[1:]))
