"""This module keeps what Blender and the image library print off the terminal, so an error is one line."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from threading import current_thread, main_thread


@contextmanager
def silenced() -> Iterator[None]:
    if current_thread() is not main_thread():  # The streams are shared, so only the main thread swaps them.
        yield
        return
    with Path(os.devnull).open("wb") as nowhere, ExitStack() as restore:
        for number, stream in (1, sys.stdout), (2, sys.stderr):
            with suppress(OSError, AttributeError):  # a program without a console has neither
                stream.flush()
                restore.callback(os.close, saved := os.dup(number))
                restore.callback(os.dup2, saved, number)
                os.dup2(nowhere.fileno(), number)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
