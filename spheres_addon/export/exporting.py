"""Levels of detail are made fit for a format and an engine, and are then written."""

import tempfile
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

import numpy as np

from ..building.names import name_for
from ..data.series import shown_at
from ..errors import warn
from ..files.writing import replacing
from ..form.dials import DATA_STEP
from ..looks.air import CENTRE_KEY
from ..looks.look import Look
from ..looks.space import magnification_of
from ..mesh.arrays import Floats
from ..mesh.instances import realised
from ..outputs import formats
from ..outputs.assets import Asset
from ..outputs.formats import Format
from ..part import HALVES, ROOT_KEY
from ..progress import NOTICEABLE_FACES, advance
from ..settings.sphere import Sphere
from ..writers.model import MATERIAL_INDEX, Model, Node
from . import fitting
from .colliders import BodyMesh, colliders
from .levels import Level, Piece
from .materials import PlainMaterials
from .pictures import Destination, map_prefix
from .printing import fuse_overlays, placed_surface, weld_chunks

_MOST_REALISED = 250_000  # faces, for the copies that stand for one part's instances
_LARGEST_PRINT = 2000  # mm

Writer = Callable[[Model, Path], None]


def write_directly(model: Model, path: Path) -> None:
    """Write a model that has none of the user's materials, in a format that needs no Blender."""
    import_module(f"..writers.{formats.format_of(path).writer}", __package__).write(model, path)


def export(
    levels: list[Level],
    name: str,
    path: Path,
    asset: Asset,
    write: Writer = write_directly,
    *,
    half: str = "",
    metres_per_unit: float = 1.0,
) -> None:
    """Write the levels to one file. A `half` is written alone, on its flat side."""
    file_format, finest = formats.format_of(path), levels[0]
    looks = (each.part.look for each in finest.pieces.values())
    warn_of_losses(finest.sphere, looks, len(levels), asset, file_format)
    for level in levels:
        _arrange(level, file_format, half)
        if file_format in (formats.GLTF, formats.USD):  # FBX's exporter heeds the scene's units itself.
            level.root.matrix = np.diag([*[metres_per_unit] * 3, 1]) @ level.root.matrix
        elif file_format in (formats.STL, formats.THREE_MF) and level.sphere.in_metres:
            _to_millimetres(level, metres_per_unit)
    faces = sum(each.surface.face_count for level in levels for each in level.pieces.values() if each.surface)
    if faces > NOTICEABLE_FACES:
        advance(f"writing {faces:,} faces to {path.name}", 0)
    with tempfile.TemporaryDirectory() as pictures:
        destination = _destination(finest, asset, file_format, Path(pictures, map_prefix(path)))
        materials = PlainMaterials(name, destination, len(levels))
        beside = _colliders(finest, name, asset) if asset.has_collider else []
        nodes = [
            {key: _node(each, level, materials, file_format) for key, each in level.pieces.items()}
            for level in levels
        ]
        if len(levels) > 1 and file_format is formats.FBX and asset.engine in ("UNITY", "UNREAL"):
            tops = [_level_groups(finest, nodes, name)]
        else:
            tops = [[_tree(each)] for each in nodes]
        tops[0] += beside
        with replacing(path) as draft:
            write(Model(tops), draft)


def _to_millimetres(level: Level, metres_per_unit: float) -> None:
    level.root.matrix = np.diag([*[1000 * metres_per_unit] * 3, 1]) @ level.root.matrix
    if (across := 2 * level.sphere.radius * magnification_of(level.root.matrix)) > _LARGEST_PRINT:
        warn(f"the print is {across:,.0f} mm across: turn in_metres off if its radius is in millimetres")


def warn_of_losses(
    sphere: Sphere, looks: Iterable[Look | None], levels: int, asset: Asset, file_format: Format
) -> None:
    for lost in formats.losses(sphere, dict.fromkeys(filter(None, looks)), file_format):
        warn(f"{file_format.name} cannot hold {lost}")
    for message in asset.engine_warnings(file_format, levels):
        warn(message)


def beside_half(keys: Iterable[str], half: str) -> list[str]:
    """Return the keys of the parts that a half's own file lacks, and warn of those that no file has."""
    others = [key for key in keys if key not in (ROOT_KEY, half)]
    if left_out := [key.lower() for key in others if key not in HALVES]:
        warn(f"a half's own file has no {' or '.join(left_out)}")
    return others


def _arrange(level: Level, file_format: Format, half: str) -> None:
    if not file_format.support.materials:  # The sky would be solid, and would hide the sphere.
        level.remove(
            key for key, each in level.pieces.items() if each.part.role.is_sky or each.part.role.is_instanced
        )
    for piece in level.pieces.values():
        if piece.part.role.is_instanced and piece.surface and piece.has_faces:
            piece.surface, left_out = realised(piece.surface, _MOST_REALISED)
            if left_out:
                what = "the farthest " * piece.has_faces
                warn(f"{file_format.name} cannot hold {what}{left_out:,} instances of {piece.name!r}")
        piece.surface = piece.surface and shown_at(piece.surface, level.sphere.posed_value(DATA_STEP))
        if piece.part.inner_shells and piece.surface and piece.own_materials is None:
            centre = piece.part.properties.get(CENTRE_KEY, (0, 0, 0))
            piece.surface = fitting.with_inner_shells(piece.surface, piece.part.inner_shells, centre)
    if half:
        level.remove(beside_half(level.pieces, half))
        piece = level.pieces[half]
        piece.matrix = _only_scale(piece.matrix)  # The user may have moved it aside.
        level.root.matrix = level.root.matrix @ np.diag([1, HALVES[half], HALVES[half], 1])
    if file_format is formats.THREE_MF:
        weld_chunks(level)
    if file_format is formats.STL:
        fuse_overlays(level)


def _only_scale(matrix: Floats) -> Floats:
    return np.diag([*np.linalg.norm(matrix[:3, :3], axis=0) * np.sign(np.linalg.det(matrix)), 1])


def _destination(level: Level, asset: Asset, file_format: Format, stem: Path) -> Destination:
    assert level.inputs.files
    image_format = asset.image_format
    if image_format == "WEBP" and file_format.support.materials and "webp" not in file_format.holds:
        warn(f"{file_format.name} cannot hold WebP, and gets JPEG")
        image_format = "JPEG"
    # In glTF and USD the format says which way green points, and the importer follows that.
    green_down = asset.engine == "UNREAL" and file_format not in (formats.GLTF, formats.USD)
    return Destination(file_format, level.inputs.files, stem, image_format, green_down)


def _colliders(level: Level, name: str, asset: Asset) -> list[Node]:
    body = [BodyMesh(each.part.key, each.name, placed_surface(level, each)) for each in level.body]
    found = colliders(body, name, asset)
    return [Node(own_name, level.root.matrix, each if each.face_count else None) for own_name, each in found]


def _node(piece: Piece, level: Level, materials: PlainMaterials, file_format: Format) -> Node:
    node = Node(piece.name, piece.matrix, camera=piece.camera)
    if piece.surface and piece.has_faces:
        surface, slots = materials.dress(piece, piece.surface, level)
        node.materials = slots if MATERIAL_INDEX in surface.extras else slots[:1]
        if file_format is formats.THREE_MF and (level.sphere.inside or not surface.closed):
            warn(f"{piece.name!r} is no closed solid, which a slicer needs: see thickness, cap and inside")
        surface = fitting.without_private_attributes(surface)
        node.facts = piece.part.facts()
        node.surface = fitting.with_only_floats(surface) if file_format is formats.GLTF else surface
    return node


def _tree(nodes: dict[str, Node]) -> Node:
    root, *children = nodes.values()
    root.children = children
    return root


def _level_groups(finest: Level, levels: list[dict[str, Node]], name: str) -> list[Node]:
    """Put each part's levels under an empty of their own, which FBX marks as a level group."""
    tops, matrix = [], finest.root.matrix
    for nodes in levels:
        nodes[ROOT_KEY].matrix = np.eye(4)
    for key, node in levels[0].items():
        if node.camera:  # FBX's exporter rolls a camera that has a grandparent.
            tops.append(Node(node.name, matrix @ node.matrix, camera=node.camera))
        elif node.surface:
            members = [nodes[key] for nodes in levels if key in nodes]
            tops.append(
                Node(name_for(name, finest.pieces[key].part), matrix, children=members, is_level_group=True)
            )
    return tops
