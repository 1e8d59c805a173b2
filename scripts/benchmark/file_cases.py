"""These cases are whole processes that write a file, with their bytecode cached."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from figures import Figure, Target
from running import RELEASE, checkout_of, run_case
from workloads import SCRATCH

ROOT = Path(__file__).parents[2]
_ASTEROIDS = int(os.environ.get("SPHERES_ASTEROIDS", "200"))
# A process inherits its parent's peak, so a small one starts it.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ), 0)
print(json.dumps([status, time.perf_counter() - start, used.ru_maxrss * 1024]))
"""
_TRIMESH = "import sys, trimesh; mesh = trimesh.creation.icosphere(8); {}mesh.export(sys.argv[1])"


def _run(*arguments: str, tree: Path = ROOT) -> tuple[float, int]:
    """Return a Python process's time and its peak memory."""
    variables = os.environ | {"PYTHONPATH": str(tree), "PYTHONPYCACHEPREFIX": f"{SCRATCH.name}/bytecode"}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-c", _LAUNCHER, *arguments]
    done = subprocess.run(command, check=True, capture_output=True, env=variables, cwd=SCRATCH.name)
    status, seconds, peak = json.loads(done.stdout.splitlines()[-1])
    assert status == 0, done.stderr
    return seconds, peak


@cache
def _ratios(ours: tuple[str, ...], theirs: tuple[str, ...], rounds: int) -> tuple[float, float]:
    """Return our best time and least peak over theirs. They take turns, since the machine's pace drifts."""
    runs = [(*_run(*ours), *_run(*theirs)) for _ in range(rounds)]
    seconds, peak, their_seconds, their_peak = map(min, zip(*runs, strict=True))
    print(f"{ours[-1]}: {seconds:.2f} s, {peak / 1e6:.0f} MB", end="; ", file=sys.stderr)
    print(f"the peer: {their_seconds:.2f} s, {their_peak / 1e6:.0f} MB", file=sys.stderr)
    return seconds / their_seconds, peak / their_peak


def _beside_trimesh(ending: str, index: int) -> Figure:
    ours = "-m", "spheres_addon", "icosphere", "--resolution", "256", "--output", f"ours.{ending}"
    theirs = "-c", _TRIMESH.format("" if ending == "stl" else "mesh.vertex_normals; "), f"theirs.{ending}"
    return lambda _: _ratios(ours, theirs, 5)[index]


def _asteroids(results: object) -> float:
    flags = "--preset", "asteroid", "--output", "rocks/{seed}.glb", "--variants"
    seconds = []
    with checkout_of(RELEASE) as release:
        for tree, more in (ROOT, ("--processes", "2")), (release, ()):
            command = str(tree / "scripts" / "generate.py"), *flags
            _run(*command, "1", tree=tree)
            seconds.append(_run(*command, str(_ASTEROIDS), *more, tree=tree)[0])
            shutil.rmtree(Path(SCRATCH.name, "rocks"))
    print(f"asteroids: {seconds[0]:.0f} s; {RELEASE}: {seconds[1]:.0f} s", file=sys.stderr)
    return seconds[0] / seconds[1]


def _beside_release(case: str) -> Figure:
    def figure(results: object) -> float:
        with checkout_of(RELEASE) as release:
            runs = [
                (run_case(case).seconds, run_case(case, release / "scripts" / "benchmark").seconds)
                for _ in range(2)
            ]
        now, then = map(min, zip(*runs, strict=True))
        print(f"{case}: {now:.2f} s; {RELEASE}: {then:.2f} s", file=sys.stderr)
        return now / then

    return figure


_DEFAULT = "-m", "spheres_addon", "icosphere", "--output", "default.glb"
CASES: dict = {}
TARGETS = [
    *(
        Target(
            f"Files: 1,310,720 faces as {ending.upper()}, {measure} over trimesh's",
            "≤",
            most,
            _beside_trimesh(ending, index),
        )
        for ending, limits in {"glb": (0.4, 0.5), "stl": (1, 1), "ply": (1, 1)}.items()
        for index, (measure, most) in enumerate(zip(("time", "memory"), limits, strict=True))
    ),
    Target(
        "Files: a default sphere as GLB, time over importing NumPy",
        "≤",
        3,
        lambda _: _ratios(_DEFAULT, ("-c", "import numpy"), 20)[0],
    ),
    Target(f"Asteroids: {_ASTEROIDS} in two processes, time over {RELEASE}'s", "≤", 0.333, _asteroids),
    *(
        Target(f"Seeds: a new one for {label}, time over {RELEASE}'s", "≤", 0.5, _beside_release(case))
        for label, case in {
            "Gas Giant": "gas_giant, painted anew",
            "Ringed Giant": "ringed_giant, painted anew",
            "Star": "star, painted anew",
            "Terra": "terra, another seed",
        }.items()
    ),
]
