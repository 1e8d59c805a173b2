"""These are the cases for plain spheres, planets and jobs, by name."""

from functools import partial
from importlib import import_module
from typing import Any

import bpy
import peers
import workloads
from measuring import Case

FIVE_TYPES = "uv_sphere", "octasphere", "icosphere", "cube_sphere", "polar_solid"
MILLION = {
    "icosphere": {"resolution": 224},
    "cube_sphere": {"resolution": 408},
    "uv_sphere": {"segments": 1414, "rings": 707},
}
TEN_MILLION = {
    "icosphere": {"resolution": 708},
    "cube_sphere": {"resolution": 1290},
    "uv_sphere": {"segments": 4472, "rings": 2236},
}
OPTIONS: dict[str, dict[str, Any]] = {
    "CUT": {"seam": "CUT", "map_center": 10.01},  # off the edges, so that there is something to cut
    "split_seams": {"split_seams": True},
    "triangulate": {"triangulate": True},
    "tangents": {"tangents": True},
    "EXACT": {"normals": "EXACT"},
}
REBUILT = {**MILLION, "planet": {"resolution": 204}}
LAYOUTS = {
    "MERCATOR": ("uv_sphere", MILLION["uv_sphere"]),
    **dict.fromkeys(("CUBE_STRIP", "CUBE_CROSS", "CUBE_ATLAS"), ("cube_sphere", MILLION["cube_sphere"])),
    "OCTAHEDRAL": ("octasphere", {"resolution": 354}),
}


def ours(kind: str, shape: bool = False, **settings: Any) -> Case:
    return Case(lambda: getattr(bpy.ops.spheres, f"add_{kind}")(**settings), shape=shape)


def blenders(kind: str, **settings: Any) -> Case:
    return Case(lambda: getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**settings), shape=True)


_node_uv_sphere = partial(peers.node_sphere, "GeometryNodeMeshUVSphere", Segments=1024, Rings=512)
_node_ico_sphere = partial(peers.node_sphere, "GeometryNodeMeshIcoSphere", Subdivisions=9)

CASES = {
    **{f"{kind}, defaults": ours(kind, kind != "polar_solid") for kind in FIVE_TYPES},
    "Blender UV sphere, defaults": blenders("uv_sphere"),
    "icosphere 256": ours("icosphere", True, resolution=256),
    "Blender ico sphere 9": blenders("ico_sphere", subdivisions=9),
    "Nodes Ico Sphere 9, applied": Case(peers.apply_modifier, _node_ico_sphere, True),
    "trimesh icosphere 8, no UVs": Case(
        partial(peers.trimesh_icosphere, 8), partial(import_module, "trimesh"), True
    ),
    "cube_sphere 500": ours("cube_sphere", True, resolution=500),
    "Blender quad sphere 500": blenders("quad_sphere", segments=500),
    "uv_sphere 256 × 128": ours("uv_sphere", True, segments=256, rings=128),
    "Blender UV sphere 256 × 128": blenders("uv_sphere", segments=256, ring_count=128),
    "uv_sphere 1024 × 512": ours("uv_sphere", True, segments=1024, rings=512),
    "Nodes UV Sphere, applied": Case(peers.apply_modifier, _node_uv_sphere, True),
    "Nodes UV Sphere, new_from_object": Case(peers.new_from_object, _node_uv_sphere, True),
}
CASES["fix_uvs, 327,680 faces"] = Case(lambda: bpy.ops.spheres.fix_uvs(), peers.ico_sphere_to_unwrap)
CASES["Blender Sphere Projection"] = Case(peers.sphere_projection, peers.ico_sphere_to_unwrap)
CASES |= {
    "planet 799, with relief": Case(partial(workloads.planet, 799), workloads.height_map),
    "Blender quad spheres, displaced": Case(
        partial(peers.displaced_quad_spheres, 24 * 799**2), workloads.height_map
    ),
    "goldberg 256": ours("goldberg", True, resolution=256),
    "Nodes Ico Sphere 9 and Dual Mesh, applied": Case(
        peers.apply_modifier, partial(_node_ico_sphere, dual=True), True
    ),
    "fibonacci 1,000,000": ours("fibonacci", True, count=1_000_000),
    "SciPy hull of 1,000,000": Case(
        partial(peers.fibonacci_hull, 1_000_000), partial(peers.fibonacci_points, 1_000_000)
    ),
    "healpix, 1 million": ours("healpix", nside=288),
    "100 jobs in one file": Case(partial(workloads.job_file, 100)),
    "100 jobs after 100": Case(*[partial(workloads.jobs_in_this_process, 100)] * 2),
    "10 separate commands": Case(partial(workloads.separate_commands, 10)),
}
for chunks in 13, 40:
    CASES[f"planet, chunks {chunks}"] = ours("planet", chunks=chunks, resolution=2, material="FLAT")
    CASES[f"planet, chunks {chunks} to 1"] = Case(
        partial(workloads.assign, "chunks", 1), CASES[f"planet, chunks {chunks}"].run
    )
    CASES[f"planet, chunks {chunks} to 1, opened"] = Case(
        partial(workloads.assign, "chunks", 1),
        partial(workloads.reopened, CASES[f"planet, chunks {chunks}"].run),
    )
for count in 1000, 3000:
    CASES[f"radius, with {count} placed"] = Case(
        workloads.change_radius, partial(workloads.with_placed, count)
    )
for count in 0, 500:
    CASES[f"place, after {count}"] = Case(workloads.place, partial(workloads.with_placed, count))
CASES["Blender's parenting, after 500"] = Case(peers.parent, partial(workloads.with_placed, 500))
CASES["planet, defaults"] = ours("planet")
for others in 0, 2000:
    CASES[f"planet, rebuilt among {others} objects"] = Case(
        workloads.change_radius, partial(workloads.planet_among, others)
    )
for kind, size in REBUILT.items():
    CASES[f"{kind}, fresh"] = ours(kind, **size)
    CASES[f"{kind}, rebuilt"] = Case(workloads.change_radius, ours(kind, **size).run)
for layout, (kind, size) in LAYOUTS.items():
    CASES[f"{kind}, 1 million"] = ours(kind, uv_layout="EQUIRECT", **size)
    CASES[f"{kind}, 1 million, {layout}"] = ours(kind, uv_layout=layout, **size)
for kind, size in MILLION.items():
    CASES[f"{kind}, 1 million"] = ours(kind, **size)
    CASES |= {f"{kind}, 1 million, {name}": ours(kind, **size, **option) for name, option in OPTIONS.items()}
    CASES[f"{kind}, 10 million"] = ours(kind, **TEN_MILLION[kind])
