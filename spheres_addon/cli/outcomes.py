"""A job's outcome is what the command needs to know of it, from this process or another."""

from typing import Any, NamedTuple

from ..errors import NotInstalled, SphereError
from .job import Job
from .runner import run_job


class Outcome(NamedTuple):
    entry: dict[str, Any] | None = None  # in a report
    error: str = ""
    is_refused: bool = False  # Its input is bad.


def outcome_of(job: Job, *, measure: bool, interruptions: list[int]) -> Outcome:
    try:
        return Outcome(run_job(job, measure=measure))
    except Exception as error:
        if interruptions:  # Within an exporter, Blender turns it into an ordinary error.
            raise KeyboardInterrupt from None
        return Outcome(None, one_line(error), is_bad_input(error))


def is_bad_input(error: Exception) -> bool:
    return isinstance(error, SphereError) and not isinstance(error, NotInstalled)


def one_line(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "not enough memory: ask for fewer faces or a smaller image"
    return " ".join(str(error).split("\n")).strip() or type(error).__name__
