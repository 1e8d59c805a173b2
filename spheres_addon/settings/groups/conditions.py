"""These say when a setting is in use. They take a sphere, or a panel's values that may not make one."""

from typing import Any


def has_lat_lon_uvs(values: Any) -> bool:
    return values.uv_layout in ("EQUIRECT", "MERCATOR")


def has_uvs(values: Any) -> bool:
    return values.uv_layout != "NONE"


def takes_images(values: Any) -> bool:
    if shows_data(values):
        return bool(values.texture)  # which is then its base map
    return is_automatic(values) or values.material in ("IMAGE", "CUBEMAP", "RIPPLE")


def is_automatic(values: Any) -> bool:
    return values.material in ("AUTO", "MAP")


def has_scales(values: Any) -> bool:
    """Return whether anything is coloured by its value."""
    return bool(
        values.data
        or (values.regions and (values.region_field or values.region_table))
        or (values.markers and values.marker_color_field)
        or (values.lines and values.line_color_field)
    )


def has_rows(values: Any) -> bool:
    """Return whether it has values that may be reduced, and that may have steps in time."""
    return bool(values.data or (values.regions and values.region_table))


def shows_terrain_under_data(values: Any) -> bool:
    return shows_data(values) and values.data_opacity < 1 and has_relief(values) and not values.texture


def shows_data(values: Any) -> bool:
    return values.material == "DATA" or (is_automatic(values) and has_data(values))


def has_data(values: Any) -> bool:
    return bool(values.data)


def has_elevation(values: Any) -> bool:
    return bool(values.elevation)


def has_lines(values: Any) -> bool:
    return bool(values.lines or values.graticule)


def ripples(values: Any) -> bool:
    return values.material == "RIPPLE"


def has_relief(values: Any) -> bool:
    return bool(values.height_map or values.elevation) or has_terrain(values) or is_drawn(values)


def is_drawn(values: Any) -> bool:
    return bool(values.land_mask or values.stamps)


def is_directed(values: Any) -> bool:
    """Return whether anything changes the source of its relief."""
    return is_drawn(values) or bool(values.erosion or values.rivers or values.fine_relief)


def has_ocean(values: Any) -> bool:
    return values.terrain in ("CONTINENTS", "PLATES")


def is_world(values: Any) -> bool:
    """Return whether it has ground that the terrain look is the natural choice for."""
    return has_terrain(values) or bool(values.land_mask or (values.rivers and has_relief(values)))


def uses_seed(values: Any) -> bool:
    """Return whether the seed shapes or paints its body."""
    return has_seeded_body(values) or is_directed(values)


def has_terrain(values: Any) -> bool:
    return values.terrain != "NONE"


def has_height_map(values: Any) -> bool:
    return bool(values.height_map)


def may_show_terrain(values: Any) -> bool:
    return (
        values.material == "TERRAIN"
        or (is_automatic(values) and is_world(values))
        or shows_terrain_under_data(values)
    )


def has_bump_map(values: Any) -> bool:
    return takes_images(values) and bool(values.bump_map)


def has_seeded_look(values: Any) -> bool:
    return values.material in ("GAS", "STAR", "STARFIELD")


def has_seeded_body(values: Any) -> bool:
    return has_terrain(values) or has_seeded_look(values)


def has_rings(values: Any) -> bool:
    return any(values.ring_span)


def scatters(values: Any) -> bool:
    """Return whether it has air that scatters. That needs a sphere that is seen from outside."""
    return bool(values.atmosphere) and values.air_model == "SCATTER" and not values.inside
