"""These refuse a form's settings that are each allowed, but not together."""

from ..errors import SphereError
from .conditions import has_uvs
from .form import Form

# Outside this range of sizes, Blender's single-precision arithmetic on the mesh under- or overflows.
_SMALLEST, _LARGEST = 1e-9, 1e15


def check_form(sphere: Form) -> None:
    for check in _check_game, _check_images, _check_shell, _check_mesh, _check_size:
        check(sphere)


def _check_size(sphere: Form) -> None:
    if not all(_SMALLEST <= sphere.radius * factor <= _LARGEST for factor in sphere.axis_scale):
        raise SphereError(
            f"radius × axis_scale must be from {_SMALLEST:g} to {_LARGEST:g}, "
            f"not {sphere.radius:g} × {sphere.axis_scale}"
        )


def _check_mesh(sphere: Form) -> None:
    if sphere.cage and (sphere.counts().open_edges or (sphere.split_seams and has_uvs(sphere))):
        raise SphereError("cage needs a whole, welded sphere: no split_seams, gap, or range of the globe")
    if sphere.cage and (sphere.base or sphere.halves):
        raise SphereError("cage needs a whole sphere: no base or halves")
    if sphere.tangents and not has_uvs(sphere):
        raise SphereError("tangents need UVs: choose a uv_layout other than NONE")


def _check_shell(sphere: Form) -> None:
    if sphere.thickness and not 1e-6 <= sphere.thickness / sphere.radius <= 1 - 1e-6:
        raise SphereError(
            f"thickness {sphere.thickness:g} must be less than the radius {sphere.radius:g}, "
            "and at least a millionth of it"
        )
    if sphere.base == 1:
        raise SphereError("base 1 leaves nothing")
    if sphere.halves and sphere.base >= 0.5:
        raise SphereError(f"base {sphere.base:g} leaves nothing of the southern half")
    if sphere.snaps and sphere.base_fit == "LEVEL" and not sphere.can_be_levelled:
        raise SphereError("base_fit LEVEL needs an icosphere: use SNAP or CUT")
    if sphere.snaps and (sphere.in_chunks or sphere.has_flat_sides or sphere.has_gaps):
        raise SphereError("base_fit SNAP finds no ring on chunks, parted tiles or flat sides: use CUT")


def _check_game(sphere: Form) -> None:
    if sphere.lightmap and not has_uvs(sphere):
        raise SphereError("lightmap is a second UV layer: choose a uv_layout other than NONE")
    if sphere.bake and sphere.uv_layout in ("NONE", "TILE"):
        raise SphereError(
            f"bake needs UVs that do not overlap: choose a uv_layout other than {sphere.uv_layout}"
        )
    if sphere.bake and (sphere.bake < 8 or sphere.material == "NONE"):
        raise SphereError("bake needs a width of at least 8, and a material other than NONE")


def _check_images(sphere: Form) -> None:
    textures = sphere.images().keys() - {"night_map"}
    if {"roughness_map", "specular_map"} <= textures:
        raise SphereError("give roughness_map or specular_map, not both")
    through_uvs = sphere.material != "CUBEMAP" and sphere.image_layout == "UV"
    if (sphere.material == "IMAGE" or textures) and through_uvs and not has_uvs(sphere):
        raise SphereError(
            "images need UVs: give a uv_layout other than NONE, an image_layout, or material CUBEMAP"
        )
