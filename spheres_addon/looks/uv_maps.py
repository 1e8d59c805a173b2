"""Pictures that follow the UVs, restated for viewers that know no bump or specular map."""

from collections.abc import Mapping

from ..mesh.arrays import Array, Floats
from ..outputs.image_conversion import check_normal_map
from ..projection.map_images import even_slopes, lat_lon_slopes, tilted_normals
from ..projection.pixels import decoded, grey, resized
from ..settings.groups.look import COLOR_SETTINGS
from ..settings.sphere import Sphere
from ..settings.types.tile_types import Goldberg
from .look import Look

# The steradians that the whole image of a layout would cover, to a few percent.
_IMAGE_AREAS = {"CUBE_CROSS": 25.1, "CUBE_ATLAS": 13.6}
_SPHERE_AREA = 12.57
_HEXAGON_AREA = 0.65  # of the unit square


def roughness_from(name: str, values: Floats, look: Look) -> Floats:
    """With one channel."""
    least, most = look.roughness_range
    return least + (most - least) * (1 - grey(values) if name == "specular_map" else grey(values))[..., None]


def flat_maps(sphere: Sphere, look: Look, pictures: Mapping[str, Array]) -> dict[str, Array]:
    """The colours as they are, and at most a roughness map and a normal map."""
    result = {name: pictures[name] for name in (*COLOR_SETTINGS, "normal_map") if name in pictures}
    for name in pictures.keys() & {"roughness_map", "specular_map"}:
        result["roughness_map"] = roughness_from(name, decoded(pictures[name]), look)
    if "normal_map" in pictures:
        check_normal_map(pictures["normal_map"], "normal_map")
        result["normal_map"] = pictures["normal_map"][..., :3]
    if "bump_map" in pictures:
        maps = [pictures[name] for name in ("bump_map", "normal_map") if name in pictures]
        height, width = max(each.shape[:2] for each in maps)
        bump, *normals = (resized(each[..., :3], height, width) for each in maps)
        if look.frame:
            slopes = lat_lon_slopes(grey(bump), look.frame)
        else:
            slopes = even_slopes(grey(bump), _image_area(sphere))
        result["normal_map"] = tilted_normals(next(iter(normals), None), slopes, sphere.bump_depth)
    return result


def _image_area(sphere: Sphere) -> float:
    if sphere.uv_layout == "TILE":
        return _SPHERE_AREA / sphere.counts().faces / (_HEXAGON_AREA if isinstance(sphere, Goldberg) else 1)
    return _IMAGE_AREAS.get(sphere.uv_layout, _SPHERE_AREA)
