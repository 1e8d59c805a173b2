"""Each surface carries the air between itself and the eye, so nothing changes as the camera enters it.

Where other objects may stand in the air, Cycles traces the light on every surface, through the air's shell
and from it. Else, and in EEVEE, a surface reads that light from the table. The work is in several small
groups, since Blender takes quadratic time to build one tree.
"""

from functools import partial
from typing import Any, NamedTuple

from ....fields.air.medium import DUST_ALBEDO, GREEN_LIMIT, dust_phase, gas_phase
from ....looks import air
from ....looks.look import Look
from ....looks.scattered import MEASURES
from ..dial_values import dial, instance_attribute, object_property
from ..graph import Graph, Value, either, transformed, ufunc
from ..groups import Group, Socket, named, shader_group
from ..sun import EMPTY_AIR_KEY, scene_flag, sun_of
from . import tables
from .rays import eclipse, stretch

_WITHOUT_SUN = 2.0  # the strength of the light from above, while the scene has no sun


class Air(NamedTuple):
    """This record holds a sphere's air, and where the point that is seen lies in it."""

    point: Value
    backward: Value
    sun: Value
    centre: Value
    gas: Value
    ozone: Value
    layer: Value
    is_traced: Value
    amount: Any


_AIR_SOCKETS = (
    *named(stretch.inputs, "Point", "Backward"),
    Socket("Sun", "Vector", "Its direction, on the unit sphere"),
    Socket("Centre", "Vector", "Of the sphere, in world space"),
    Socket("Gas", "Vector", "Its vertical optical depth"),
    Socket("Ozone", "Vector", "Its vertical optical depth"),
    Socket("Layer", "Vector", "The air's depth in radii, and the dust's vertical optical depth"),
    Socket("Is Traced", "Float", "1 if the shell lights what is in it"),
    Socket("Amount", "Float", "A factor on the air's density", 1.0),
)


class Haze(NamedTuple):
    """This record holds what the air does at a point that is seen."""

    radiance: Value
    transmittance: Value
    sun_tint: Value
    sunlight: Value
    skylight: Value
    is_estimated: Value
    rough_radiance: Value
    is_inside: Value


HAZE_SOCKETS = (
    Socket("Radiance", "Vector", "The light that it adds on the way to the eye"),
    Socket("Transmittance", "Vector", "The share of light that gets through on that way"),
    Socket("Sun Tint", "Vector", "A factor on the lamp's own light, where that is not traced"),
    Socket("Sunlight", "Vector", "The sun's light that arrives"),
    Socket("Skylight", "Vector", "The radiance of a white, level surface in the shade"),
    Socket("Is Estimated", "Float", "1 if the renderer does not trace the sky's light"),
    Socket("Rough Radiance", "Vector", "A quicker radiance, for rays that only gather light"),
    Socket("Is Inside", "Float", "1 if the eye is in the air"),
)


def is_eevee(graph: Graph) -> Value:
    """Return 1 in EEVEE, which passes a Light Falloff's strength on. Cycles smooths it away."""
    return graph.value("ShaderNodeLightFalloff", {"Strength": 1, "Smooth": 1e30}) > 0.5


@shader_group(
    ".Sphere Air Even Light",
    "What a stretch of air would do if it were evenly mixed, and all in sunlight",
    (
        Socket("Columns", "Vector", "Of gas, dust and ozone"),
        Socket("Cosine", "Float", "Between the ray and the sun"),
        *named(_AIR_SOCKETS, "Gas", "Ozone"),
        Socket("Dust", "Float", "Its vertical optical depth"),
    ),
    named(HAZE_SOCKETS, "Radiance", "Transmittance"),
)
def _even_light(
    graph: Graph, columns: Value, cosine: Value, gas: Value, ozone: Value, dust: Value
) -> list[Value]:
    of_gas, of_dust, of_ozone = graph.separate(columns)
    with graph.frame("What gets through"):
        gas, dust = graph.scaled(gas, of_gas), dust * of_dust
        total = graph.vector("MULTIPLY_ADD", ozone, of_ozone, gas + dust)
        total = ufunc.minimum(total, graph.combine(1e9, graph.dot(total, GREEN_LIMIT), 1e9))
        transmittance = graph.combine(*map(ufunc.exp, graph.separate(-total)))
    with graph.frame("What turns towards the eye"):
        scattered = graph.vector(
            "MULTIPLY_ADD", gas, gas_phase(cosine), dust_phase(cosine) * dust * DUST_ALBEDO
        )
        return [scattered * (1 - transmittance) / total, transmittance]


@shader_group(
    ".Sphere Air Surface Light",
    "The light on a surface, for a sun of strength 1",
    named((*_AIR_SOCKETS, *stretch.inputs), "Point", "Sun", "Unit", "Amount"),
    named(HAZE_SOCKETS, "Sun Tint", "Sunlight", "Skylight"),
)
def _surface_light(graph: Graph, point: Value, sun: Value, unit: Value, amount: Value) -> list[Value]:
    root_height = ufunc.minimum(ufunc.sqrt(graph.dot(point, point) - 1) / unit, 1)
    sine = graph.dot(graph.unit(point), sun)
    sunlight, skylight = tables.surface_light(graph, root_height, sine)
    above_horizon = sine / unit + root_height
    sunlight = graph.scaled(
        tables.power(graph, sunlight, amount), graph.smoothstep(above_horizon, -0.03, 0.03)
    )
    # In the planet's own shadow the tint must not darken other lamps.
    tint = sunlight + graph.smoothstep(above_horizon, -0.3, -0.12, 1, 0)
    return [tint, sunlight, graph.scaled(skylight, amount / (amount * 0.2 + 0.8))]


def _haze(is_ground: bool, graph: Graph, *values: Value) -> list[Value]:
    here, scene_sun = Air(*values), sun_of(graph)
    depth, dust, _ = graph.separate(here.layer)
    unit = ufunc.sqrt(ufunc.maximum(depth, 1e-6) * 2)
    miss, direction, least, span, meets_ground, is_inside, lowest_point = stretch(
        graph, here.point, here.backward, unit
    )
    with graph.frame("The ray's place in the table"):
        start, _, end = graph.separate(span)
        to_ground = ufunc.sqrt(-least)
        line: tuple[Any, ...]
        side: Any
        if is_ground:  # A mountain takes the light of the horizon, so that no line crosses it there.
            line, side, along = (0, to_ground * unit * meets_ground, 1), -1, end
        else:
            side = graph.math("MULTIPLY_ADD", start > 0, 2, -1)
            line, along = (graph.clamp(least, 0, 0.999), to_ground * unit, least < 0), to_ground * side
        up = graph.unit(graph.vector("MULTIPLY_ADD", direction, along * unit, miss))
    with graph.frame("The sun. Without one, light comes from above"):
        sun = graph.vector("MULTIPLY_ADD", up, is_missing := 1 - scene_sun.exists, here.sun)
        share = eclipse(graph, lowest_point, scene_sun.direction, here.centre)[0]
        light = graph.scaled(scene_sun.light + is_missing * _WITHOUT_SUN, share)
    with graph.frame("The light on the way. Denser air is lit through more of itself"):
        columns = graph.scaled(tables.columns(graph, least, span)[0], here.amount * 2 / unit)
        even, transmittance = _even_light(
            graph, columns, graph.dot(direction, sun), here.gas, here.ozone, dust
        )
        height = graph.math("MULTIPLY_ADD", start, start, least)
        even, thinning = even * light, 1 - here.amount
        radiance, rough = (
            even * each / graph.vector("MULTIPLY_ADD", ufunc.minimum(each, 1), thinning, here.amount)
            for each in tables.brightness(graph, *line, height, side, up, direction, sun)
        )
    with graph.frame("The light on the surface"):
        tint, sunlight, skylight = _surface_light(graph, here.point, sun, unit, here.amount)
        is_estimated = either(is_eevee(graph), scene_flag(graph, EMPTY_AIR_KEY), 1 - here.is_traced) * (
            depth > 0
        )
        tint = graph.vector("MULTIPLY_ADD", tint - 1, is_estimated, (1, 1, 1))
        return [
            radiance,
            transmittance,
            tint,
            sunlight * light,
            skylight * light,
            is_estimated,
            rough,
            is_inside,
        ]


_ON_GROUND, _IN_SKY = (
    Group(
        name,
        "What the air does at a point",
        _AIR_SOCKETS,
        HAZE_SOCKETS,
        partial(_haze, is_ground),
        "ShaderNodeTree",
    )
    for name, is_ground in ((".Sphere Air on the Ground", True), (".Sphere Air in the Sky", False))
)


def haze_in(graph: Graph, here: Air, *, is_ground: bool) -> Haze:
    """Return the haze, in linear Rec. 709."""
    return Haze(*(_ON_GROUND if is_ground else _IN_SKY)(graph, *here))


@shader_group(
    ".Sphere Own Air", "The air of this object's sphere, from its properties", (), _AIR_SOCKETS[:-1]
)
def _own_air(graph: Graph) -> list[Value]:
    return _air_round(graph, object_property(graph, air.SCALE_KEY), object_property(graph, air.CENTRE_KEY))


@shader_group(".Sphere Instance Air", "The air round an instance that stands upright", (), _AIR_SOCKETS[:-1])
def _instance_air(graph: Graph) -> list[Value]:
    size, radius, _ = graph.separate(instance_attribute(graph, MEASURES.layer))
    return _air_round(graph, size, graph.combine(0, 0, -radius / size))


def _air_round(graph: Graph, scale: Value, centre: Value) -> list[Value]:
    medium = (
        object_property(graph, key) for key in (air.GAS_KEY, air.OZONE_KEY, air.LAYER_KEY, air.TRACED_KEY)
    )
    return [
        (graph.value("ShaderNodeTexCoord", output="Object") - centre) * scale,
        transformed(graph, graph.value("ShaderNodeNewGeometry", output="Incoming"), "WORLD", "OBJECT")
        * scale,
        graph.unit(transformed(graph, sun_of(graph).direction, "WORLD", "OBJECT") * scale),
        transformed(graph, centre, "OBJECT", "WORLD", "POINT"),
        *medium,
    ]


def own_haze(graph: Graph, amount: Any = 1, *, is_ground: bool, is_instanced: bool = False) -> Haze:
    values = [*(_instance_air if is_instanced else _own_air)(graph), amount]
    return haze_in(graph, Air(*values), is_ground=is_ground)


def in_working_space(graph: Graph, haze: Haze) -> Haze:
    return Haze(*(graph.in_working_space(each) if each.socket.type == "VECTOR" else each for each in haze))


def amount_when_unfolded(graph: Graph, amount: Any, unfold: Value) -> Value:
    """Return the air's amount. A flat map has none."""
    return graph.smoothstep(unfold, 0, 0.03, 1, 0) * amount


def haze_of(graph: Graph, look: Look, *, is_ground: bool) -> Haze:
    amount = dial(graph, look, "air_amount")
    if "unfold" in look.dials:
        amount = amount_when_unfolded(graph, amount, dial(graph, look, "unfold"))
    return in_working_space(
        graph, own_haze(graph, amount, is_ground=is_ground, is_instanced=look.is_instanced)
    )


def light_path(graph: Graph, name: str) -> Value:
    return graph.value("ShaderNodeLightPath", output=name)


@shader_group(
    "Sphere Haze",
    "Gives a material of your own, on a sphere with scattering air, the same haze and light",
    (Socket("Color", "Color", "The surface's own colour", (0.8, 0.8, 0.8, 1)),),
    (
        Socket("Base Color", "Color", "For the Principled BSDF's Base Color"),
        Socket("Emission", "Color", "For its Emission Color, at a strength of 1"),
    ),
)
def sphere_haze(graph: Graph, color: Value) -> list[Value]:
    haze = own_haze(graph, is_ground=True)
    with graph.frame("The surface, dimmed, and the air's own light"):
        dimmed = color * haze.transmittance
        return [
            dimmed * haze.sun_tint,
            dimmed * graph.scaled(haze.skylight, haze.is_estimated) + haze.radiance,
        ]
