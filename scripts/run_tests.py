"""Runs the tests, on bpy wheels or in a Blender program. It installs what they need with uv.

Arguments that it does not know go to pytest.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WHEELS = {"4.2": "3.11", "4.5": "3.11", "5.2": "3.13", "5.3": "3.13"}  # the Python that each needs
DEFAULT_WHEEL = "4.5"


def uv(*arguments: str | Path) -> None:
    program = os.environ.get("UV") or shutil.which("uv")
    if program is None:
        sys.exit("uv was not found: pip install uv")
    subprocess.run([program, "--quiet", *arguments], cwd=ROOT, check=True)


def environment(name: str, python: str, *packages: str) -> Path:
    """Return the Python of a virtual environment under .venvs that has the packages."""
    folder = ROOT / ".venvs" / name
    program = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not program.exists():
        uv("venv", "--no-project", "--clear", "--python", python, folder)
    uv("pip", "install", "--python", program, *packages)
    return program


def pytest(python: Path, arguments: list[str], **variables: str) -> int:
    with tempfile.TemporaryDirectory() as configuration:
        variables = {**os.environ, "BLENDER_USER_RESOURCES": configuration, **variables}
        variables.pop(
            "PYTHONDONTWRITEBYTECODE", None
        )  # Many tests start a process, which would compile anew.
        return subprocess.run([python, "-m", "pytest", *arguments], cwd=ROOT, env=variables).returncode


def on_wheel(version: str, arguments: list[str]) -> int:
    newest = ["--upgrade-package", "numpy"] if version == max(WHEELS) else []
    lacking = ["OpenImageIO", "numpy<2"] if version == "4.2" else []  # The other wheels bring their own.
    python = environment(version, WHEELS[version], f"bpy=={version}.*", "--group", "test", *newest, *lacking)
    return pytest(python, arguments)


def in_blender(blender: str, arguments: list[str]) -> int:
    program = shutil.which(blender) or sys.exit(f"{blender} is not a program")
    program = str(Path(program).absolute())
    question = "import sys, numpy; print('\\nversions', '%d.%d' % sys.version_info[:2], numpy.__version__)"
    answer = subprocess.check_output(
        [program, "-b", "--factory-startup", "--python-expr", question], text=True
    )
    python, numpy = next(line for line in answer.splitlines() if line.startswith("versions")).split()[1:]

    libraries = ROOT / ".venvs" / f"for-blender-{python}-{numpy}"
    target = "--target", libraries, "--python", sys.executable, "--python-version", python
    uv("pip", "install", *target, "--only-binary", ":all:", "--group", "test", f"numpy=={numpy}")
    launcher = environment("pytest-blender", sys.executable, "pytest>=8,<9", "pytest-blender")
    # The launcher must not see libraries that are built for another Python, so Blender adds them itself.
    # It adds the checkout too, since pytest imports our warning before it sets its own path.
    add_libraries = "import os, sys; sys.path += [os.getcwd(), os.environ['SPHERES_TEST_LIBRARIES']]"
    for_blender = "--factory-startup", "--python-exit-code", "1", "--python-expr", add_libraries
    return pytest(
        launcher,
        ["--blender-executable", program, *arguments, "--", *for_blender],
        SPHERES_TEST_LIBRARIES=str(libraries),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--wheel", action="append", choices=WHEELS, help=f"default: {DEFAULT_WHEEL}")
    where.add_argument("--matrix", action="store_true", help="every supported wheel")
    where.add_argument("--blender", metavar="PROGRAM", help="this Blender, in background mode")
    where.add_argument("--window", metavar="PROGRAM", help="test the window of this Blender, under Xvfb")
    options, arguments = parser.parse_known_args()
    if options.window:
        launcher = environment("window", sys.executable, "pytest>=8,<9")
        # This Python has no NumPy, and so cannot import our warning for the usual filters.
        return pytest(
            launcher,
            ["tests/window", "-o", "filterwarnings=", *arguments],
            SPHERES_TEST_BLENDER=options.window,
        )
    if options.blender:
        return in_blender(options.blender, arguments)
    if len(sys.argv) == 1:  # The whole suite is long, and uses several cores.
        arguments = ["--numprocesses", "auto", "--maxprocesses", "4"]
    failed = []
    versions = list(WHEELS) if options.matrix else options.wheel or [DEFAULT_WHEEL]
    for version in versions:
        print(f"== bpy {version}", flush=True)
        if on_wheel(version, arguments):
            failed.append(version)
    if failed:
        print("Failed on bpy", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
