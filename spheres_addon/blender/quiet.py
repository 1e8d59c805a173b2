"""This module keeps what Blender prints by itself off the terminal, so that a failure is one line."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from typing import IO


@contextmanager
def silenced() -> Iterator[None]:
    with Path(os.devnull).open("wb") as nowhere, _printing_to(nowhere):
        yield


@contextmanager
def captured_output() -> Iterator[list[str]]:
    """Capture all that is printed. The list is filled with its lines when the block ends."""
    lines: list[str] = []
    with tempfile.TemporaryFile() as file:
        with _printing_to(file):
            yield lines
        file.seek(0)
        lines += file.read().decode(errors="replace").splitlines()


@contextmanager
def _printing_to(file: IO[bytes]) -> Iterator[None]:
    with ExitStack() as restore:
        for number, stream in (1, sys.stdout), (2, sys.stderr):
            with suppress(OSError, AttributeError):  # a program without a console has neither
                stream.flush()
                restore.callback(os.close, saved := os.dup(number))
                restore.callback(os.dup2, saved, number)
                os.dup2(file.fileno(), number)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
