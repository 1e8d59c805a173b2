"""A model becomes glTF, with Y up.

Each level of detail is a scene, and a viewer shows only the first. `MSFT_lod` names the others for the
viewers that switch by themselves.
"""

from math import atan, tan
from pathlib import Path

import numpy as np

from ..mesh.arrays import Array, Floats, Ints, blocks
from ..mesh.measures import normals_as_shown
from ..mesh.surface import Surface
from ..mesh.triangulation import in_triangles
from ..projection.tangents import handedness, square_to
from .gltf_document import INDICES, VERTICES, Document, Json
from .gltf_materials import add_material
from .model import MATERIAL_INDEX, Y_UP, Camera, Material, Model, Node, color_attribute
from .vertices import Column, as_vertices

_SHORT_INDICES = 65535  # vertices


def write(model: Model, path: Path, own_materials: Path | None = None) -> None:
    """Write the file. `own_materials` is a .gltf from Blender with the materials that are the user's."""
    document = Document.with_materials_of(own_materials) if own_materials else Document()
    theirs = {each["name"]: index for index, each in enumerate(document.lists["materials"])}
    materials = {
        each: theirs[each.name] if each.own else add_material(document, each) for each in model.materials()
    }
    scenes = [[_add_node(document, node, materials) for node in level] for level in model.levels]
    document.lists["scenes"] = [
        {"name": level[0].name, "nodes": nodes} for level, nodes in zip(model.levels, scenes, strict=True)
    ]
    finest, *coarser = (nodes[0] for nodes in scenes)
    if coarser:
        document.add_once("extensionsUsed", "MSFT_lod")
        document.lists["nodes"][finest]["extensions"] = {"MSFT_lod": {"ids": coarser}}
    document.save(path)


def _add_node(document: Document, node: Node, materials: dict[Material, int]) -> int:
    item: Json = {"name": node.name} | ({"extras": node.facts} if node.facts else {})
    if node.children:
        item["children"] = [_add_node(document, child, materials) for child in node.children]
    if node.surface:
        mesh = {"name": node.name, "primitives": _primitives(document, node, node.surface, materials)}
        item["mesh"] = document.add("meshes", mesh)
    if node.camera:
        item["camera"] = document.add("cameras", _camera(node.name, node.camera))
    # A camera's own axes are the same in glTF.
    outer, *inner = _without_shear(Y_UP @ node.matrix @ (np.eye(4) if node.camera else Y_UP.T))
    for matrix in inner:
        item = {"name": f"{node.name} Shear", "children": [document.add("nodes", item | _placement(matrix))]}
    return document.add("nodes", item | _placement(outer))


def _without_shear(matrix: Floats) -> list[Floats]:
    """Return the matrix, or two whose product it is. A node can only scale, turn and move, in that order."""
    squares = matrix[:3, :3].T @ matrix[:3, :3]
    sizes = np.sqrt(np.diag(squares))
    if (np.abs(squares - np.diag(sizes**2)) <= 1e-5 * np.outer(sizes, sizes)).all():
        return [matrix]
    outer, inner = matrix.copy(), np.eye(4)
    turn, scale, inner[:3, :3] = np.linalg.svd(matrix[:3, :3])
    outer[:3, :3] = turn * scale
    return [outer, inner]


def _placement(matrix: Floats) -> Json:
    if np.array_equal(matrix[:3, :3], np.eye(3)):
        return {"translation": matrix[:3, 3].tolist()} if matrix[:3, 3].any() else {}
    return {"matrix": matrix.T.ravel().tolist()}


def _camera(name: str, camera: Camera) -> Json:
    lens = {"aspectRatio": camera.aspect, "yfov": 2 * atan(tan(camera.angle / 2) / camera.aspect)}
    return {
        "name": name,
        "type": "perspective",
        "perspective": lens | {"znear": camera.near, "zfar": camera.far},
    }


def _primitives(
    document: Document, node: Node, surface: Surface, materials: dict[Material, int]
) -> list[Json]:
    """Return a primitive for each material. They share their vertices."""
    of_corners, columns = as_vertices(surface, _columns(node, surface))
    triangles = in_triangles(surface, of_corners)
    triangles = (
        triangles.astype(np.uint16)
        if len(columns["POSITION"]) < _SHORT_INDICES
        else triangles.view(np.uint32)
    )
    attributes = {
        name: document.add_accessor(values, VERTICES, with_bounds=name == "POSITION")
        for name, values in _restated(columns).items()
    }
    primitives = []
    for slot, material in enumerate(node.materials or [None]):
        if len(chosen := _with_slot(surface, triangles, slot)):
            primitive = {"attributes": attributes, "indices": document.add_accessor(chosen.ravel(), INDICES)}
            primitives.append(primitive | ({"material": materials[material]} if material else {}))
    return primitives


def _with_slot(surface: Surface, triangles: Ints, slot: int) -> Ints:
    if (slots := surface.extras.get(MATERIAL_INDEX)) is None:
        return triangles
    return triangles[in_triangles(surface, np.repeat(slots, surface.face_sizes))[:, 0] == slot]


def _columns(node: Node, surface: Surface) -> dict[str, Column]:
    columns: dict[str, Column] = {
        "POSITION": ("POINT", surface.positions),
    }
    is_unlit = node.materials and all(each and each.is_unlit for each in node.materials)
    if not is_unlit or surface.uvs is not None:  # Unlit lines and labels are half as large without them.
        columns["NORMAL"] = normals_as_shown(surface)
    extras = {each: values for each, values in surface.extras.items() if each != MATERIAL_INDEX}
    layers = [each for each in extras if (each.domain, each.data_type) == ("CORNER", "FLOAT2")]
    all_uvs = [
        each for each in (surface.uvs, surface.lightmap_uvs, *map(extras.pop, layers)) if each is not None
    ]
    columns |= {f"TEXCOORD_{number}": ("CORNER", uvs) for number, uvs in enumerate(all_uvs)}
    if surface.tangents is not None:
        columns |= {"TANGENT": ("CORNER", surface.tangents), "handedness": ("FACE", handedness(surface))}
    shows_colors = not any(node.materials) or any(each and each.takes_mesh_colors for each in node.materials)
    if shows_colors and (colors := color_attribute(surface)):
        columns["COLOR_0"] = colors.domain, np.clip(extras.pop(colors), 0, 1)
    return columns | {f"_{each.layer.lstrip('_').upper()}": (each.domain, extras[each]) for each in extras}


def _restated(columns: dict[str, Array]) -> dict[str, Array]:
    """Return the columns as glTF wants them: in floats, with Y up, and with v running down."""
    columns = {name: values.astype(np.float32, copy=False) for name, values in columns.items()}
    if "COLOR_0" in columns and "NORMAL" not in columns:
        colors = columns["COLOR_0"]
        kind = np.uint16 if (colors % 1).any() else np.uint8  # Linear colours need over 8 bits.
        columns["COLOR_0"] = (colors * np.iinfo(kind).max).round().astype(kind)
    if "TANGENT" in columns:
        tangents = square_to(columns["NORMAL"], columns["TANGENT"])
        columns["TANGENT"] = np.column_stack([tangents, columns.pop("handedness")]).astype(np.float32)
    for name, values in columns.items():
        for block in (values[each] for each in blocks(len(values))):
            if name in ("POSITION", "NORMAL", "TANGENT"):
                block[:, 1], block[:, 2] = block[:, 2], 0 - block[:, 1]
            elif name.startswith("TEXCOORD"):
                block[:, 1] = 1 - block[:, 1]
    return columns
