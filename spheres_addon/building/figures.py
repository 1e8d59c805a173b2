"""These parts draw data on a sphere: regions, markers, lines, labels, the graticule and the legend."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import cast

import numpy as np

from ..data.labels import Anchors, Typesetter, labels_on, middles_of
from ..data.legend import legend_surface
from ..data.overlays import Ground, graticule_on, lines_on, marker_sizes, markers_on
from ..data.regions import Filled, Triangulator, filled_regions, lifts_of, regions_on
from ..errors import SphereError
from ..files.features import Lines, Markers
from ..files.regions import Regions
from ..looks.data import DataLook
from ..looks.flat import FlatLook
from ..looks.legend import InFrontOfCamera, LegendLook
from ..looks.look import Color, Look
from ..mesh.surface import Surface
from ..projection.coordinates import directions
from ..settings.declaration import Affects
from ..settings.sphere import Sphere
from ..settings.types.solid_types import Icosphere
from .inputs import Inputs
from .part import Geometry, Part, Role, geometry_digest

WITHOUT_UVS = Icosphere(uv_layout="NONE")
_ABOVE_ANY_AREA = 100  # as a weight, which puts markers' labels before regions'
_GRATICULE_COLOR = (0.5, 0.5, 0.5)


def figure_parts(sphere: Sphere, inputs: Inputs) -> Iterator[Part]:
    ground = Ground(sphere, inputs.relief, inputs.data)
    # Parts that are made only to be compared have no inputs, and are never built.
    regions, typeset = cast(Regions, inputs.regions), cast(Typesetter, inputs.typeset)
    filled = cache(partial(filled_regions, ground, regions, cast(Triangulator, inputs.triangulate)))

    def part(role: Role, affecting: Affects, look: Look, build: Callable[[], Surface]) -> Part:
        geometry = Geometry(build, geometry_digest(sphere, inputs, Affects.MESH | affecting))
        return Part(
            role.title(), role, geometry, look, uv_settings=WITHOUT_UVS, casts_shadow=role is not Role.LABELS
        )

    def colored(field: str, color: Color, opacity: float = 1.0) -> Look:
        return (
            DataLook(colormap=sphere.colormap, has_classes=True, opacity=opacity)
            if field
            else FlatLook(color=color)
        )

    if sphere.markers:
        build = partial(markers_on, ground, cast(Markers, inputs.markers), inputs.marker_colors)
        yield part(
            Role.MARKERS, Affects.MARKERS, colored(sphere.marker_color_field, sphere.marker_color), build
        )
    if sphere.lines:
        build = partial(lines_on, ground, cast(Lines, inputs.lines), inputs.line_colors)
        yield part(Role.LINES, Affects.LINES, colored(sphere.line_color_field, sphere.line_color), build)
    if sphere.graticule:
        yield part(
            Role.GRATICULE, Affects.GRATICULE, FlatLook(color=_GRATICULE_COLOR), partial(graticule_on, ground)
        )
    if sphere.regions:
        look = colored(sphere.region_field or sphere.region_table, sphere.region_color, sphere.data_opacity)
        yield part(
            Role.REGIONS,
            Affects.REGIONS,
            look,
            lambda: regions_on(ground, regions, filled(), inputs.region_values),
        )
    if sphere.has_labels:
        yield part(
            Role.LABELS,
            Affects.LABELS | Affects.MARKERS | Affects.REGIONS,
            DataLook(colormap="GREY"),
            lambda: labels_on(ground, _anchors(ground, inputs, filled), typeset),
        )
    if sphere.show_legend and sphere.has_scales:
        yield _legend(sphere, inputs)


def _anchors(ground: Ground, inputs: Inputs, filled: Callable[[], Filled]) -> Anchors:
    """Return the places of the labels, from each file that has the field. Markers come before regions."""
    sphere, markers, regions, found = ground.sphere, inputs.markers, inputs.regions, []
    field = sphere.label_field
    if markers and (markers.properties.has(field) or not (regions and regions.properties.has(field))):
        sizes, texts = marker_sizes(sphere, markers), markers.properties.texts("label_field", field)
        texts = [text if size > 0 else "" for text, size in zip(texts, sizes, strict=True)]
        lifts = np.full(len(sizes), sphere.marker_size / 2 + sphere.region_height * bool(regions))
        found.append(Anchors(texts, directions(*markers.places.T), _ABOVE_ANY_AREA + sizes, lifts, sizes / 2))
    if regions and (regions.properties.has(field) or not markers) and len(filled().triangles):
        up, areas = middles_of(filled(), count := len(regions.rings))
        texts = regions.properties.texts("label_field", field)
        texts = [text if area else "" for text, area in zip(texts, areas, strict=True)]
        found.append(
            Anchors(texts, up, areas, lifts_of(ground, inputs.region_values, count), np.full(count, np.nan))
        )
    if not found:
        raise SphereError("label_field has nothing to label: no region lies on this sphere")
    all_texts, *arrays = zip(*found, strict=True)
    return Anchors([text for each in all_texts for text in each], *map(np.concatenate, arrays))


def _legend(sphere: Sphere, inputs: Inputs) -> Part:
    digest = geometry_digest(sphere, inputs, Affects.MESH | Affects.MARKERS | Affects.LINES | Affects.REGIONS)
    geometry = Geometry(
        lambda: legend_surface(
            inputs.scales(), sphere.colormap, sphere.legend_title, cast(Typesetter, inputs.typeset)
        ),
        f"{digest} {sphere.colormap} {sphere.legend_title}",
    )
    return Part(
        "Legend",
        Role.LEGEND,
        geometry,
        LegendLook(),
        modifiers=(InFrontOfCamera(),),
        casts_shadow=False,
        uv_settings=WITHOUT_UVS,
    )
