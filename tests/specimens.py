"""Each kind of layer has a specimen: a small sphere on which it shows, and a way to photograph that.

A new kind gets its defaults, and the first of the sample files that it can read. It needs a line in `_BOLDER`
only if it then hardly shows in 48 pixels.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np
from commands import read_3mf
from mathutils import Matrix, Vector
from PIL import Image
from rendering import map_directions, render
from scipy.ndimage import gaussian_filter

from spheres_addon import Icosphere
from spheres_addon.blender.state.reconciler import create
from spheres_addon.errors import SphereError, warnings_to
from spheres_addon.layers import KINDS
from spheres_addon.layers.layer import Family
from spheres_addon.settings.types.catalogue import SPHERE_TYPES

# Without a GPU, this spares EEVEE minutes of optimising its shaders.
os.environ.setdefault("GALLIVM_PERF", "nopt")
EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
DENSITIES = {
    "icosphere": {"resolution": 12},
    "planet": {"resolution": 20, "chunks": 1},
    "adaptive": {"resolution": 16},
}
_BOLDER = {
    "terrain": {"relief": 0.1, "detail": 2},
    "height_map": {"relief": 0.2},
    "elevation": {"file": "metres.npy", "exaggeration": 100, "flat_sea": True},
    "stamps": {"stamps": [("LAND", 10, -10, 30), ("SEA", 0, 30, 25)], "flat_sea": True},
    "erosion": {"erosion": 1, "rivers": 1},
    "pattern": {"seam_width": 0.2, "depth": 0.1},
    "scatter": {"items": "TREES", "size": 0.25},
    "air": {"model": "SCATTER", "height": 0.1},
    "values": {"file": "metres.npy"},
    "regions": {"file": "lands.geojson", "field": "value"},
    "markers": {"file": "places.csv", "size": 0.2, "color_field": "value"},
    "lines": {"file": "routes.geojson", "width": 0.08},
    "arrows": {"east_field": "value", "north_field": "value", "spacing": 20, "length": 3},
    "graticule": {"width": 0.05, "color": (1, 1, 0)},
}
_SAMPLES = "picture.png", "metres.npy", "places.csv", "lands.geojson", "routes.geojson"

# A kind whose file is optional has a second specimen, with one.
SPECIMENS = [
    *KINDS,
    *(
        f"{kind} from a file"
        for kind, layer in KINDS.items()
        if "file" in layer.settings() and not layer().needs and "file" not in _BOLDER.get(kind, {})
    ),
]


def kind_of(specimen):
    return KINDS[specimen.split()[0]]


def write_samples(folder):
    x, y, z = np.moveaxis(map_directions(32), 2, 0)
    waves = np.sin(5 * y) * np.cos(4 * z + 1)
    Image.fromarray(np.uint8(127.5 + 127 * waves.clip(-0.3, 0.3) / 0.3)).convert("RGB").save(
        folder / "picture.png"
    )
    np.save(folder / "metres.npy", 6000 * waves + 1000 * x)
    (folder / "places.csv").write_text("lat,lon,value\n0,0,1\n35,-30,5\n-10,-40,9\n")
    for name, kind, shape in (
        ("lands", "Polygon", lambda x: [[[x, -20], [x + 30, -20], [x + 30, 50], [x, 50], [x, -20]]]),
        ("routes", "LineString", lambda x: [[x, -20], [x + 20, 60]]),
    ):
        features = [
            {
                "type": "Feature",
                "properties": {"value": x},
                "geometry": {"type": kind, "coordinates": shape(x)},
            }
            for x in (-50, -5)
        ]
        (folder / f"{name}.geojson").write_text(
            json.dumps({"type": "FeatureCollection", "features": features})
        )


def add_specimen(kind, type_name="icosphere", *, enabled=True):
    """Return the root of a sphere with dials and the layer, which lies on a little terrain."""
    layer = kind_of(kind)
    ground = {"terrain": "CONTINENTS", "terrain_detail": 2, "seed": 3, "relief": 0.04, "flat_sea": True}
    look = {"material": "FLAT", "color": (0.3, 0.15, 0.1)}
    if layer.suits_any_shape:  # It brings its own look.
        look, ground = {}, {}
    elif layer.family is Family.GROUND:
        look, ground = {"material": "TERRAIN"}, ground if layer.works_on_ground else {}
    elif layer().is_in_body(Icosphere().traits) and layer.family is Family.DATA:
        look, ground = {}, {}
    bare, values = (
        SPHERE_TYPES[type_name](**DENSITIES[type_name], **ground, **look, dials=True),
        _BOLDER.get(kind, {}),
    )
    for file in (
        [{"file": each} for each in _SAMPLES]
        if layer(**values).needs == "a file" or kind not in KINDS
        else [{}]
    ):
        with suppress(SphereError), warnings_to(lambda message: None):
            sphere = bare.changed({"stack": bare.stack.with_added(layer(**values, **file, enabled=enabled))})
            root = create(sphere, "Specimen", bpy.context.scene.collection, Matrix()).root
            root.select_set(True)
            bpy.context.view_layer.objects.active = root
            return root
    raise AssertionError(f"{kind} cannot be built from its defaults and a sample: give it a line in _BOLDER")


def photo(frame=None, *, sun=(1, -0.9, 0.5), engine="CYCLES", plain=False):
    """Return the scene as it is seen from a place that is fixed in this frame, slightly blurred."""
    scene, frame = bpy.context.scene, frame or Matrix()
    lens, light = bpy.data.cameras.new("Eye"), bpy.data.lights.new("Sun", "SUN")
    # A file without materials cannot say that data casts no shadow.
    lens.angle, light.energy, light.angle, light.use_shadow = 0.5, 3, 0, engine == "CYCLES" and not plain
    scene.camera, lamp = bpy.data.objects.new("Eye", lens), bpy.data.objects.new("Sun", light)
    for obj, towards in (scene.camera, (1, -0.1, 0.35)), (lamp, sun):
        aim = Vector(towards).normalized()
        place, turn, _ = (
            frame @ Matrix.LocRotScale(5.5 * aim, aim.to_track_quat("Z", "Y"), None)
        ).decompose()
        obj.matrix_basis = Matrix.LocRotScale(place, turn, None)
        scene.collection.objects.link(obj)
    lens.clip_start = frame.median_scale
    scene.cycles.max_bounces, scene.render.filter_size = 0, 0.01
    if plain:
        scene.view_layers[0].material_override = bpy.data.materials.new("Plain")
    scene.view_layers[0].update()
    colors = render(Path.cwd(), samples=8, engine=engine)[..., :3]
    bpy.data.batch_remove([scene.camera, lamp, lens, light])
    return gaussian_filter(colors, (0.8, 0.8, 0))


def distance(one, other):
    return float(np.sqrt(np.mean((one - other) ** 2)))


def clear_scene():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def imported(path):
    """Replace the scene with what Blender's own importer makes of the file."""
    clear_scene()
    path, operators = Path(path).resolve(), bpy.ops
    if path.suffix == ".blend":
        operators.wm.open_mainfile(filepath=str(path))
        return
    if path.suffix == ".3mf":  # Blender has no importer.
        for name, each in read_3mf(path).items():
            mesh = bpy.data.meshes.new(name)
            mesh.from_pydata(each.vertices.tolist(), [], each.faces.tolist())
            bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, mesh))
        return
    importers = {".glb": operators.import_scene.gltf, ".gltf": operators.import_scene.gltf}
    importers |= {".fbx": operators.import_scene.fbx, ".obj": operators.wm.obj_import}
    importers |= {".ply": operators.wm.ply_import, ".stl": operators.wm.stl_import}
    importers.get(path.suffix, operators.wm.usd_import)(filepath=str(path))
    for (
        image
    ) in bpy.data.images:  # FBX's importer reads the alpha from a copy, and Cycles then darkens the colour.
        image.alpha_mode = "CHANNEL_PACKED"
