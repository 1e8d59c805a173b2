import itertools
import os
import sys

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
    """Worlds are simulated on few cells, unless a test asks for `full_simulation`."""
    try:
        from spheres_addon.building import relief_stack
        from spheres_addon.looks import nature_maps
    except ModuleNotFoundError:  # The window's tests run without NumPy.
        yield
        return
    with pytest.MonkeyPatch.context() as patch:
        side = relief_stack.GRID_SIDE
        patch.setattr(relief_stack, "GRID_SIDE", 48)
        patch.setattr(nature_maps, "_RIVER_ROWS", 256)
        yield side


@pytest.fixture
def full_simulation(_small_simulation, monkeypatch):
    monkeypatch.setattr("spheres_addon.building.relief_stack.GRID_SIDE", _small_simulation)


@pytest.fixture
def no_memory_for_mesh(monkeypatch):
    """Makes the nth mesh from now fail to be written."""
    from spheres_addon.blender.mesh.writers import MeshWriter

    def arm(number):
        write, calls = MeshWriter.write, itertools.count(1)

        def write_or_fail(writer, mesh):
            if next(calls) == number:
                raise MemoryError
            write(writer, mesh)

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
