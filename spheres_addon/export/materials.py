"""A look becomes a plain material: a colour, or pictures that are read through the UVs."""

import re
from dataclasses import replace
from typing import cast

import numpy as np

from ..errors import warn
from ..looks.look import Look
from ..looks.map_names import COLOR_MAP, GLOW_MAP, NIGHT_MAP, NORMAL_MAP, ROUGHNESS_MAP
from ..looks.maps.painted import PaintedLook
from ..looks.maps.painting import as_bytes
from ..mesh.surface import Surface
from ..outputs import formats
from ..settings.sphere import Sphere
from ..writers.model import Material, Pictures
from . import fitting
from .levels import Level, OwnMaterial, Piece
from .pictures import Destination, as_files, in_uvs, map_files, painted_maps

Slots = tuple[Material | None, ...]


class PlainMaterials:
    """Each material is made once. Body meshes with one look share it, and so do levels unless it is baked."""

    def __init__(self, name: str, destination: Destination, level_count: int) -> None:
        self._name, self._destination, self._level_count = name, destination, level_count
        self._made: dict[
            str, tuple[Material, tuple[int, int] | None]
        ] = {}  # with its smallest picture's size
        self._own: dict[tuple[str, int | None], Material] = {}  # by name, and by level if it has a picture
        self._main_looks: dict[int, Look] = {}  # by level: that of the body's first mesh

    def dress(self, piece: Piece, surface: Surface, level: Level) -> tuple[Surface, Slots]:
        """Return a piece's surface with the UVs or colours that its materials need, and those materials."""
        look, file_format = piece.part.look, self._destination.file_format
        if not file_format.support.materials:
            return _with_plain_colors(piece, surface, file_format)
        if piece.own_materials is not None:
            return surface, tuple(each and self._as_own(each, piece, level) for each in piece.own_materials)
        if look is None:
            return surface, ()
        colors = fitting.face_colors(surface, look)
        if colors is not None and file_format.support.corner_colors:
            surface = fitting.with_face_colors(surface, colors)
        if colors is not None and piece.part.role.is_on_ground and not file_format.support.corner_colors:
            # It has no UVs and no picture of its own, so each face points at its colour in a small one.
            surface, swatches = fitting.with_swatches(surface, colors)
            look = PaintedLook(source=look, painted={COLOR_MAP: swatches})
        return self._with_pictures(piece, surface, look, level)

    def _with_pictures(
        self, piece: Piece, surface: Surface, look: Look, level: Level
    ) -> tuple[Surface, Slots]:
        part = piece.part
        sphere = cast(Sphere, part.uv_settings or level.sphere)
        if part.map_turn:
            surface = fitting.with_shifted_uvs(surface, -part.map_turn / 360 / sphere.map_frame().width)
        if part.role.map_name:  # It is painted as finely as the body.
            sphere = replace(sphere, bake=level.sphere.bake)
        is_main = part.role.is_body and look == self._main_looks.setdefault(level.number, look)
        ending = "" if is_main else f"_{part.key}"
        if (look.is_baked or look is not part.look) and self._level_count > 1:
            ending += f"_LOD{level.number}"
        if ending not in self._made:
            # A bake has its level's width already, and swatches must stay sharp.
            halvings = 0 if level.sphere.bake or look.is_painted_already else level.number
            to = replace(self._with_ending(ending), halvings=halvings)
            self._made[ending] = _material(
                _as_edited(look, piece, level, sphere, to), sphere, self._name + ending, to
            )
        material, size = self._made[ending]
        return fitting.within_cells(surface, sphere.uv_layout, size) if size else surface, (material,)

    def _as_own(self, own: OwnMaterial, piece: Piece, level: Level) -> Material:
        """Return the user's material, with a picture of its colour where that needs the user's nodes."""
        colors = level.own_colors if own.is_procedural and piece.part.role.is_body else None
        if (key := (own.name, None if colors is None else level.number)) not in self._own:
            material = Material(own.name, own=own.block)
            if colors is not None:
                to = self._with_ending(f"_{len(self._own)}")
                material.pictures = Pictures(
                    as_files({COLOR_MAP: in_uvs(colors, level.sphere)}, to)[COLOR_MAP].path
                )
            self._own[key] = material
        return self._own[key]

    def _with_ending(self, ending: str) -> Destination:
        """Add an ending to the pictures' names. A layer's name may have letters that a file's may not."""
        letters = re.sub(r"\W", lambda letter: f"{ord(letter[0]):x}", ending.lower(), flags=re.ASCII)
        stem = self._destination.stem
        return replace(self._destination, stem=stem.with_name(stem.name + letters))


def _with_plain_colors(piece: Piece, surface: Surface, file_format: formats.Format) -> tuple[Surface, Slots]:
    """Return the surface with the colours that a format without materials can hold."""
    look, own = piece.part.look, next(filter(None, piece.own_materials or ()), None)
    if look and piece.own_materials is None and (colors := fitting.face_colors(surface, look)) is not None:
        return fitting.with_face_colors(surface, colors), (Material(piece.name, fitting.commonest(colors)),)
    color = own.color if own else look.color if look else None
    has_pattern = not own.color if own else look and look.painted_maps
    if has_pattern and file_format is not formats.STL:
        warn(f"{file_format.name} has no pictures, so {piece.name!r} is all of one colour")
    return surface, (Material(piece.name, color),) if color else ()


def _as_edited(look: Look, piece: Piece, level: Level, sphere: Sphere, to: Destination) -> Look:
    """Return the look with the user's ramps, or with the colours that were baked from the user's nodes."""
    if piece.ramps:
        look = look.with_ramps(piece.ramps)
    if level.own_colors is None or not piece.part.role.is_body:
        return look
    maps = painted_maps(look, sphere, to) | {COLOR_MAP: in_uvs(level.own_colors, sphere)}
    return PaintedLook(textures=replace(look.textures, paths={}), source=look, painted=maps)


def _material(
    look: Look, sphere: Sphere, name: str, to: Destination
) -> tuple[Material, tuple[int, int] | None]:
    """Return the material that shows the look as well as the format can, and its smallest picture's size."""
    is_translucent = look.is_translucent
    if to.file_format is formats.USD and look.plain_material().opacity < 1:
        look = _with_opacity_as_alpha(look, sphere, to)
    plain, takes_mesh_colors = look.plain_material(), formats.has_corner_colors(look, to.file_format)
    files = {} if takes_mesh_colors else map_files(look, sphere, to)
    found = map(files.get, (COLOR_MAP, NORMAL_MAP, ROUGHNESS_MAP, NIGHT_MAP))
    material = Material(
        name,
        look.color,
        Pictures(*(each.path if each else None for each in found)),
        wraps=sphere.uvs_wrap,
        has_alpha=plain.has_alpha and COLOR_MAP in files,
        opacity=plain.opacity,
        roughness=1.0 if plain.is_matt else 0.5,
        specular=0.0 if plain.is_matt or plain.is_unlit else plain.specular,
        emission_strength=1.0
        if GLOW_MAP in look.maps
        else look.textures.night_strength,  # A glow is painted at its strength.
        is_metal=plain.is_metal,
        is_unlit=plain.is_unlit,
        is_two_sided=plain.is_two_sided or not is_translucent,
        is_translucent=is_translucent,
        takes_mesh_colors=takes_mesh_colors,
    )
    return material, min((each.size for each in files.values()), default=None)


def _with_opacity_as_alpha(look: Look, sphere: Sphere, to: Destination) -> Look:
    """Put its opacity into its colour map. In USD a plain number stands for glass, or is not written."""
    plain, maps = look.plain_material(), painted_maps(look, sphere, to)
    colors = maps.get(COLOR_MAP, np.broadcast_to(as_bytes(COLOR_MAP, np.array(look.color)), (4, 4, 3)))
    alpha = np.full_like(colors[..., :1], round(255 * plain.opacity))
    maps[COLOR_MAP] = np.dstack([colors[..., :3], alpha])
    return PaintedLook(source=look, painted=maps, has_opacity_painted=True)
