import itertools
import os
import sys
from functools import cache, partial

import pytest

_status = []


@pytest.fixture(scope="session")
def add_on():
    import spheres_addon

    spheres_addon.register()
    yield
    spheres_addon.unregister()


@pytest.fixture
def scene(add_on):
    """A fresh, empty scene with the add-on registered."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


@pytest.fixture(autouse=True, scope="session")
def _small_simulation():
    """Worlds have few cells and airs one table, unless a test asks for `full_simulation` or `true_air`."""
    try:
        from spheres_addon.fields.air import medium, table, weather
        from spheres_addon.fields.ground import relief_stack
        from spheres_addon.looks import nature_maps
    except ModuleNotFoundError:  # The window's tests run without NumPy.
        yield
        return
    any_table = cache(partial(table.air_table, medium.EARTH))
    with pytest.MonkeyPatch.context() as patch:
        full = relief_stack.GRID_SIDE, table.air_table, weather.ROWS
        patch.setattr(table, "air_table", lambda _: any_table())
        patch.setattr(weather, "ROWS", 128)
        patch.setattr(relief_stack, "GRID_SIDE", 48)
        patch.setattr(nature_maps, "_RIVER_ROWS", 256)
        yield full


@pytest.fixture
def full_simulation(_small_simulation, monkeypatch):
    monkeypatch.setattr("spheres_addon.fields.ground.relief_stack.GRID_SIDE", _small_simulation[0])


@pytest.fixture
def true_air(_small_simulation, monkeypatch):
    monkeypatch.setattr("spheres_addon.fields.air.table.air_table", _small_simulation[1])
    monkeypatch.setattr("spheres_addon.fields.air.weather.ROWS", _small_simulation[2])


@pytest.fixture
def no_memory_for_mesh(monkeypatch):
    """Makes the nth mesh from now fail to be written."""
    from spheres_addon.blender.mesh.writers import MeshWriter

    def arm(number):
        write, calls = MeshWriter.write, itertools.count(1)

        def write_or_fail(writer, mesh, **options):
            if next(calls) == number:
                raise MemoryError
            write(writer, mesh, **options)

        monkeypatch.setattr(MeshWriter, "write", write_or_fail)

    return arm


def pytest_sessionfinish(exitstatus):
    _status.append(int(exitstatus))


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    # The 4.2 wheel crashes in a normal exit after a glTF export, which would hide the true status.
    bpy = sys.modules.get("bpy")
    if bpy and not bpy.app.binary_path and _status:
        sys.stdout.flush()
        os._exit(_status[0])
