"""This module runs cases in processes of their own, from this checkout or from an earlier commit."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import Result

HERE = Path(__file__).parent
RELEASE = "c5aec49"
PEERS = "Blender", "Nodes", "SciPy", "trimesh", "py360convert", "rasterio", "NumPy", "Cycles", "Limit"


def run_case(name: str, benchmark: Path = HERE) -> Result:
    with tempfile.NamedTemporaryFile() as file:
        command = [sys.executable, benchmark, "--case", name, "--result", file.name]
        # An installed package must not stand in for that of the tree which is measured.
        variables = os.environ | {"PYTHONPATH": str(benchmark.resolve().parents[1])}
        subprocess.run(command, check=True, capture_output=True, env=variables)
        return Result(*json.load(file))


@contextmanager
def checkout_of(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "tree.tar")
        subprocess.run(["git", "archive", "--output", archive, commit], cwd=HERE.parents[1], check=True)
        shutil.unpack_archive(archive, folder)
        yield Path(folder)


def compare(commit: str, names: Iterable[str]) -> None:
    """Compare each of our cases that both trees have.

    One that seems over 5% slower gets up to three more rounds.
    """
    with checkout_of(commit) as folder:
        print(f"| Case | Time, ms | Over {commit}'s | Peak, MB | Over {commit}'s |\n|---|--:|--:|--:|--:|")
        for name in (each for each in names if not each.startswith(PEERS)):
            print(_compared(name, Path(folder, "scripts", "benchmark")), flush=True)


def _compared(name: str, earlier: Path) -> str:
    """Return a case's row of the table."""
    try:
        then = run_case(name, earlier)
    except subprocess.CalledProcessError:
        return f"| {name} | the earlier tree cannot run it | | | |"
    now = run_case(name)
    for _ in range(3):
        if now.seconds > 1.05 * then.seconds:
            then, now = min(then, run_case(name, earlier)), min(now, run_case(name))
    return (
        f"| {name} | {now.seconds * 1e3:,.1f} | {now.seconds / then.seconds:.2f} "
        f"| {now.peak / 1e6:,.0f} | {max(now.peak, 1e7) / max(then.peak, 1e7):.2f} |"
    )
