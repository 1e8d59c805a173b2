"""The command talks to its terminal here: it prints messages and progress, and takes signals."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn


@contextmanager
def interruptible() -> Iterator[list[int]]:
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


def print_to_stderr(text: str, prefix: str = "") -> None:
    print(f"spheres: {prefix}{text}", file=sys.stderr, flush=True)


class ProgressPrinter:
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
            print_to_stderr(f"{task}: {fraction:.0%}", self._subject)


class CountPrinter:
    """This class shows how many jobs are done: on one line of a terminal, and elsewhere at each quarter."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._shown = total, 0, ""

    def clear(self) -> None:
        """Make room for other lines."""
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)
            self._shown = ""

    def count_one(self) -> None:
        self._done += 1
        line = f"spheres: {self._done} of {self._total} done"
        if sys.stderr.isatty() and self._done < self._total:
            print(line, end="", file=sys.stderr, flush=True)
            self._shown = line
        elif 4 * self._done // self._total > 4 * (self._done - 1) // self._total:
            print(line, file=sys.stderr, flush=True)


def blender_program() -> str:
    """Return the path of the Blender that this runs in, or "" in plain Python."""
    return getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")


def exit_at_once(status: int) -> NoReturn:
    """Exit at once. The 4.2 wheel crashes in a normal exit, which would hide the true status."""
    if bpy := sys.modules.get("bpy"):
        with suppress(OSError):
            Path(bpy.app.tempdir).rmdir()  # as a normal exit would
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
