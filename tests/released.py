"""The meshes that the releases pin, and a digest of each that is the same on every platform."""

import zlib

import numpy as np

import spheres_addon as spheres

# Each lattice with a fit of its own, and one from each range that shares a fit.
_SIZES = [{"resolution": n} for n in (1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 32, 64)]
_SKEWED = [{"resolution": n, "skew": k} for n in range(1, 6) for k in range(1, min(n, 6 - n) + 1)]
_OPTIONS = [
    {"seam": "CUT", "map_center": 37.5, "uv_layout": "MERCATOR"},
    {"split_seams": True, "triangulate": True, "inside": True, "axis_scale": [1, 2, 0.5]},
    {"normals": "EXACT", "tangents": True, "thickness": 0.2, "relief": 0.1},
]
_VARIANTS = {
    "UVSphere": [{"segments": 7, "rings": 5}, {"lat_min": -30, "lon_min": 100, "thickness": 0.1}],
    "Octasphere": [*_SIZES, {"spacing": "LINEAR"}, {"spacing": "GEODESIC", "uv_layout": "OCTAHEDRAL"}],
    "Icosphere": [*_SIZES, *_SKEWED, {"spacing": "LINEAR"}, {"spacing": "GEODESIC", "orientation": "AXES"}],
    "CubeSphere": [
        *_SIZES,
        {"spacing": "LINEAR", "uv_layout": "CUBE_STRIP"},
        {"spacing": "SPHERIFIED", "uv_layout": "CUBE_CROSS"},
        {"spacing": "EQUAL_ANGLE", "uv_layout": "CUBE_ATLAS"},
    ],
    "PolarSolid": [{"sides": 3}],
    "Goldberg": [*_SIZES, *_SKEWED, {"gap": 0.2, "thickness": 0.3, "relief": 0.1}],
    "Healpix": [{"nside": 3}, {"ordering": "NESTED", "uv_layout": "TILE"}],
    "Fibonacci": [{"count": 12}, {"count": 5000}],
}
CASES = [(name, settings) for name, own in _VARIANTS.items() for settings in own + _OPTIONS]
CASES += [("Panorama", {}), ("Planet", {"resolution": 3})]

_EXACT = "corner_verts face_starts edges corner_edges seams tile_ids flat_faces sharp_edges"
_ROUNDED = "positions uvs normals corner_normals tangents"


def digest(name, settings):
    """One checksum of all indices and flags, and for each array of floats a sum that every element sways."""
    heights = np.sin(np.arange(24 * 48).reshape(24, 48) ** 2 / 7) if "relief" in settings else None
    surface = spheres.build(getattr(spheres, name)(**settings), heights)
    exact = (getattr(surface, each) for each in _EXACT.split())
    result = {
        "indices": zlib.crc32(b"".join(each.astype("<i4").tobytes() for each in exact if each is not None))
    }
    for each in _ROUNDED.split():
        if (values := getattr(surface, each)) is not None:
            weights = np.sin(np.arange(values.size, dtype=float) ** 2)
            result[each] = round(float(values.ravel() @ weights / np.sqrt(values.size)), 8)
    return result
