"""`python -m spheres_addon` is the `spheres` command."""

from .cli.main import run

run()
