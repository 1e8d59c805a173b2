"""All layers share one part for their labels, so that those avoid each other, and one for their legends."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ..data.figure import labels, legend_mesh
from ..data.figure.lettering import MEDIUM, Lettering
from ..errors import warn
from ..files.paths import check_readable
from ..form.declaration import Affects
from ..form.dials import DATA_STEP, GROUND_DIALS
from ..looks.legend import InFrontOfCamera, LegendLook
from ..looks.text import TextLook
from ..mesh.surface import Surface, empty_surface
from ..part import LABELS, LEGEND, Geometry, Part, digest_of
from .inputs import Inputs
from .sites import WITHOUT_UVS, LayerSite


def figure_parts(inputs: Inputs) -> Iterator[Part]:
    sphere = inputs.sphere
    if labelled := [site for site in inputs.sites if site.layer.has_labels]:
        yield _labels_part(inputs, labelled)
    explained = [site for site in inputs.sites if site.layer.has_legend]
    if explained or sphere.title or sphere.caption:
        yield Part(
            "Legend",
            LEGEND,
            _geometry(inputs, explained, Affects.LEGEND, partial(_legend, inputs)),
            LegendLook(),
            modifiers=(InFrontOfCamera(sphere.legend_place, sphere.radius),),
            casts_shadow=False,
            uv_settings=WITHOUT_UVS,
            dials=(DATA_STEP.name,),
        )


def _labels_part(inputs: Inputs, sites: list[LayerSite]) -> Part:
    traits = inputs.sphere.traits
    heights = traits.prism_height, traits.sheets, traits.line_top, [site.below.sheets for site in sites]
    part = Part(
        "Labels",
        LABELS,
        _geometry(inputs, sites, Affects.LABELS, partial(_labels, inputs, sites), heights),
        TextLook(is_lit=not any(site.layer.is_unlit for site in sites)),
        casts_shadow=False,
        uv_settings=WITHOUT_UVS,
    )
    has_steps = any(site.layer.has_steps for site in sites)
    return replace(part, dials=(*GROUND_DIALS, DATA_STEP.name)) if has_steps else part


def _geometry(
    inputs: Inputs, sites: list[LayerSite], affecting: Affects, build: Callable[[], Surface], *facts: object
) -> Geometry:
    entries = [
        site.entry for site in inputs.sites if site in sites or site.layer.wants_time or site.layer.joins
    ]
    layers = [(each.layer.kind, each.layer.facts(Affects.MESH | affecting)) for each in entries]
    versions = inputs.versions_of([*inputs.ground_entries, *entries])
    if inputs.files and inputs.sphere.font:
        versions += (inputs.version_of("font", inputs.sphere.font),)
    names = [site.entry.name for site in sites]
    return Geometry(
        build, digest_of(inputs.ground_digest, inputs.sphere.facts(affecting), names, layers, facts), versions
    )


def _lettering(inputs: Inputs, tolerance: float, weight: int) -> Lettering:
    assert inputs.files
    if file := inputs.files.resolve(inputs.sphere.font) if inputs.sphere.font else None:
        check_readable("font", file)
    return Lettering(inputs.files.font(file, weight), inputs.files.triangulate, tolerance)


def _legend(inputs: Inputs) -> Surface:
    sphere, lettering = inputs.sphere, cache(partial(_lettering, inputs, legend_mesh.TOLERANCE))
    return legend_mesh.legend_surface(
        inputs.figure(only_shown=True), lettering, sphere.legend_size, is_stacked="TOP" in sphere.legend_place
    )


def _labels(inputs: Inputs, sites: list[LayerSite]) -> Surface:
    """Return the labels of these layers. Where two weigh the same, that of the later layer stays."""
    ground = inputs.ground(is_embedded=any(site.layer.is_embedded for site in sites))
    found = []
    for site in reversed(sites):
        with site.entry.speaking():
            found.append(site.layer.anchors(site))
    if not any(found):
        warn("label_field has nothing to label on this sphere")
        return empty_surface()
    all_texts, *arrays = zip(*filter(None, found), strict=True)
    anchors = labels.Anchors([text for texts in all_texts for text in texts], *map(np.concatenate, arrays))
    return labels.labels_on(ground, anchors, _lettering(inputs, labels.TOLERANCE, MEDIUM))
