"""Keeps what Blender prints by itself off the terminal, so that a failure is one line."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path


@contextmanager
def silenced() -> Iterator[None]:
    with ExitStack() as restore, Path(os.devnull).open("wb") as nowhere:
        for number, stream in (1, sys.stdout), (2, sys.stderr):
            with suppress(OSError, AttributeError):  # a program without a console has neither
                stream.flush()
                restore.callback(os.close, saved := os.dup(number))
                restore.callback(os.dup2, saved, number)
                os.dup2(nowhere.fileno(), number)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
