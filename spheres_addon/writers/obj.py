"""An OBJ holds polygons as text, with Y up. Its materials are in an MTL file, beside their pictures."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..mesh.arrays import Array, Floats, blocks
from ..mesh.measures import normals_as_shown
from ..mesh.surface import Surface
from ..mesh.topology import reversed_faces
from . import digits
from .model import MATERIAL_INDEX, Y_UP, Material, Model, Node
from .vertices import as_vertices, placed, turned

_STATEMENTS = {"v": b"v {} {} {}\n", "vt": b"vt {} {}\n", "vn": b"vn {} {} {}\n"}


def plain_name(name: str) -> str:
    """Return a name without what would end a statement, continue it, or begin a comment."""
    return re.sub(r"[\s\\#\0-\x1f]+", "_", name)


def write(model: Model, path: Path, own_materials: bytes = b"") -> None:
    """Write the file. `own_materials` is Blender's text for the materials that are the user's."""
    counts = dict.fromkeys(_STATEMENTS, 0)
    with path.open("wb") as file:
        file.write(b"# Spheres\n")
        if materials := model.materials():
            library = path.with_suffix(".mtl")
            ours = "".join(_material(each, path.parent) for each in materials if not each.own)
            theirs = re.sub(rb"(?m)^map_Bump(?: -bm \S+)?(.*)", rb"\g<0>\nnorm\1", own_materials)
            library.write_bytes(theirs + ours.encode())
            file.write(f"mtllib {library.name}\n".encode())
        for node, surface, matrix in model.meshes():
            file.writelines(_object(node, surface, Y_UP @ matrix, counts, bool(materials)))


def _object(
    node: Node, surface: Surface, matrix: Floats, counts: dict[str, int], has_library: bool
) -> Iterator[bytes]:
    """Yield a mesh's statements, and add its rows to the `counts` of those before it."""
    if np.linalg.det(matrix[:3, :3]) < 0:
        surface = reversed_faces(surface)
    domain, normals = normals_as_shown(surface)
    columns = {"vn": (domain, turned(normals, matrix))}
    if surface.uvs is not None:
        columns["vt"] = "CORNER", surface.uvs
    vertices = as_vertices(surface, columns | {"index": ("POINT", np.arange(len(surface.positions)))})
    originals = vertices.columns.pop("index")
    rows = {"v": placed(surface.positions, matrix), **vertices.columns}

    # The positions stay welded, while UVs and normals are numbered by the parted vertices.
    indices = {name: originals if name == "v" else np.arange(len(originals)) for name in rows}
    words = {name: digits.integers(each + counts[name] + 1) for name, each in indices.items()}
    references = digits.joined(b" ", words["v"], b"/", words.get("vt", b""), b"/", words["vn"])
    yield f"o {plain_name(node.name)}\n".encode()
    for name, values in rows.items():
        yield from digits.lines(_STATEMENTS[name], values)
        counts[name] += len(values)
    yield b"s 0\n" if domain == "FACE" else b"s 1\n"
    slots = surface.extras.get(MATERIAL_INDEX)
    for slot, material in enumerate(node.materials or [None]):
        if has_library:  # Without this, its faces would keep the last material.
            yield f"usemtl {plain_name(material.name) if material else '(null)'}\n".encode()
        corners, sizes = vertices.of_corners, surface.face_sizes
        if slots is not None:
            corners, sizes = corners[np.repeat(slots == slot, sizes)], sizes[slots == slot]
        yield from _faces(references, corners, sizes)


def _faces(references: Array, corners: Array, sizes: Array) -> Iterator[bytes]:
    is_last = np.zeros(len(corners), bool)
    is_last[np.cumsum(sizes) - 1] = True
    is_first = np.roll(is_last, 1)
    for block in blocks(len(corners)):
        starts, ends = is_first[block, None] * np.uint8(ord("f")), is_last[block, None] * np.uint8(ord("\n"))
        yield digits.as_bytes(digits.joined(starts, references.take(corners[block], axis=0), ends))


def _material(material: Material, folder: Path) -> str:
    """Return a material's statements, and copy its pictures into the folder."""
    pictures = material.pictures
    color = (1, 1, 1) if pictures.color else material.color
    numbers = {
        "Kd": (0, 0, 0) if material.is_unlit else color,
        "Ks": (material.specular,) * 3,
        "Ke": color if material.is_unlit else (material.emission_strength * bool(pictures.emission),) * 3,
        "Ns": (1000 * (1 - material.roughness) ** 2,),
        "Pr": (material.roughness,),
        "Pm": (int(material.is_metal),),
        "d": (material.opacity,),
        "illum": (2 if material.specular else 1,),
    }
    files = {
        "map_Kd": None if material.is_unlit else pictures.color,
        "map_d": pictures.color if material.has_alpha else None,
        "map_Ke": pictures.color if material.is_unlit else pictures.emission,
        "map_Pr": pictures.roughness,
        "map_Bump": pictures.normal,  # Blender reads only this, and others only `norm`.
        "norm": pictures.normal,
    }
    for file in filter(None, pictures):
        shutil.copyfile(file, folder / file.name)
    statements = [f"{key} {' '.join(f'{each:.6g}' for each in values)}" for key, values in numbers.items()]
    statements += [f"{key} {file.name}" for key, file in files.items() if file]
    return "\n".join(["", f"newmtl {plain_name(material.name)}", *statements, ""])
