"""A plan's jobs are spread over worker processes.

Each worker makes the same plan from the command's arguments. It then reads the number of a job from its
input, and answers with a line of JSON. Python's own pools will not do, since they cannot start a Blender.
"""

import json
import os
import subprocess
import sys
from collections.abc import Generator
from contextlib import redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, NamedTuple, NoReturn, cast

from ..errors import warnings_to
from ..files.writing import protecting
from ..form.declaration import as_json
from ..parallel import core_count, limit_threads
from .arguments import parse
from .outcomes import Outcome, one_line, outcome_of
from .terminal import blender_program, exit_at_once, interruptible

_MARK = b"spheres answers: "  # Blender prints lines of its own.
_PACKAGE = Path(__file__).parents[1]
_START = (
    "import json, sys; sys.path[:], *start = json.loads(sys.stdin.readline()); "
    f"from {_PACKAGE.name}.cli.processes import serve; serve(*start)"
)


class Answer(NamedTuple):
    number: int  # of the job
    outcome: Outcome
    printed: str = ""
    warnings: tuple[str, ...] = ()


def serve(arguments: list[str], threads: int) -> NoReturn:
    """Be a worker, until its input ends or a signal comes."""
    limit_threads(threads)
    with suppress(KeyboardInterrupt, BrokenPipeError), interruptible() as interruptions:
        try:
            with warnings_to(lambda message: None):  # The command has told them.
                plan = parse(arguments)
        except Exception as error:  # A file has changed since the command checked it.
            _answer(Answer(int(sys.stdin.readline()), Outcome(error=one_line(error))))
            exit_at_once(1)
        for number in map(int, iter(sys.stdin.readline, "")):
            messages: list[str] = []
            with protecting(plan.uses), warnings_to(messages.append), redirect_stdout(StringIO()) as printed:
                outcome = outcome_of(
                    plan.jobs[number], measure=bool(plan.report), interruptions=interruptions
                )
            _answer(Answer(number, outcome, printed.getvalue(), tuple(messages)))
    exit_at_once(0)


def _answer(answer: Answer) -> None:
    print(f"\n{_MARK.decode()}{as_json(answer)}", flush=True)


class Pool:
    """Each worker has a thread here that gives it one job after another, and replaces it if it dies."""

    def __init__(self, arguments: list[str], job_count: int, size: int) -> None:
        self._threads_each = max(core_count() // size, 1)
        self._start = json.dumps([[str(_PACKAGE.parent), *map(str, sys.path)], arguments, self._threads_each])
        self._job_count, self._numbers = job_count, iter(range(job_count))
        self._answers: SimpleQueue[Answer] = SimpleQueue()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._lock, self._is_stopped = Lock(), False
        self._threads = [Thread(target=self._keep_busy) for _ in range(size)]

    def answers(self) -> Generator[Answer, None, None]:
        """Yield each job's answer as it comes. Closing this stops the workers, which first tidy up."""
        try:
            for thread in self._threads:
                thread.start()
            for _ in range(self._job_count):
                yield self._next_answer()
        finally:
            self._stop()

    def _next_answer(self) -> Answer:
        while True:
            with suppress(Empty):  # On Windows, a signal cannot end an endless wait.
                return self._answers.get(timeout=0.5)

    def _stop(self) -> None:
        with self._lock:
            self._is_stopped = True
        if os.name != "nt":  # There Ctrl+C has reached them too, and anything else would kill them outright.
            for worker in self._workers:
                worker.terminate()
        for thread in filter(Thread.is_alive, self._threads):
            thread.join()

    def _keep_busy(self) -> None:
        worker = None
        for number in self._numbers:
            try:
                with self._lock:
                    if self._is_stopped:
                        break
                    worker = worker or self._new_worker()
                self._answers.put(_ask(worker, number))
            except Exception as error:  # Every job must get an answer, or the command would wait for ever.
                status = _end(worker) if worker else one_line(error)
                self._answers.put(
                    Answer(number, Outcome(error=f"its process ended ({status}): is memory short?"))
                )
                worker = None
        if worker:
            _end(worker)

    def _new_worker(self) -> "subprocess.Popen[bytes]":
        blender = blender_program()
        start = (
            [blender, "--background", "--factory-startup", "--python-expr"]
            if blender
            else [sys.executable, "-c"]
        )
        worker = subprocess.Popen(
            [*start, _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": str(self._threads_each)},
            start_new_session=True,  # A second signal, from the terminal, would cut its tidying short.
        )
        self._workers.append(worker)
        _send(worker, self._start)
        return worker


def _send(worker: "subprocess.Popen[bytes]", line: object) -> None:
    pipe = cast(IO[bytes], worker.stdin)
    pipe.write(f"{line}\n".encode())
    pipe.flush()


def _ask(worker: "subprocess.Popen[bytes]", number: int) -> Answer:
    _send(worker, number)
    for line in cast(IO[bytes], worker.stdout):
        if line.startswith(_MARK) and line.endswith(b"\n"):
            _, outcome, *told = json.loads(line.removeprefix(_MARK))
            return Answer(number, Outcome(*outcome), *told)
    raise BrokenPipeError


def _end(worker: "subprocess.Popen[bytes]") -> str:
    worker.communicate()
    return f"status {worker.returncode}"
