"""Rocks, trees or the user's own objects stand on the ground near the viewpoints, as instances."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...data.ground import Ground, for_dials
from ...errors import SphereError, warn
from ...fields.face_grids import fractions
from ...fields.field import HEIGHT, LEVEL, Values, sample
from ...fields.ground.landforms.landform import BANK, SAND, STONY
from ...fields.ground.relief import Relief
from ...fields.ground.rivers import WATER
from ...fields.ground.strewing import Strewn, expected_count, strewn
from ...fields.noise import SeededRandom, smoothstep
from ...fields.spacing import uniform_steps
from ...form import choices
from ...form.conditions import shows_terrain
from ...form.declaration import Affects, Kind, setting
from ...form.dials import GROUND_DIALS
from ...form.form import Form
from ...form.traits import Traits
from ...frozen import frozen
from ...looks.palettes import palette_of
from ...looks.ramps import stops
from ...looks.scattered import GROUND_COLOR, MEASURES, Instancing, ScatterLook
from ...looks.vegetation import Vegetation, vegetation
from ...mesh.arrays import Floats, Ints, lengths, normalised
from ...mesh.instances import instances
from ...mesh.surface import Surface, empty_surface
from ...part import Part, Role
from ...projection.coordinates import directions, east_and_north
from ...shapes import scenery
from ..layer import Family, Seeded
from ..site import Site
from ..sky.air import AIR_AMOUNT

INSTANCE_LIMIT = 2_000_000

_ROLE = Role("SCATTER", is_on_ground=True, is_instanced=True)
_WHOLE_SPHERE_SIZE = 0.05  # radii, where there is no viewpoint
# These number a thing's random draws. Those below them have placed it.
_LUCK, _ITEM, _SIZE, _TURN, _KIND = range(4, 9)
_LEAF = 0.04, 0.1, 0.02
_FOLIAGE = stops("0 1e3420 0.3 365430 0.35 3c5a22 0.72 6f8a38 0.9 b0a468 0.95 4c3e32")


class _Habit(NamedTuple):
    """This record says how a kind of thing is strewn. Its distances are in the thing's own size."""

    metres: float  # its usual size
    classes: tuple[float, ...]  # of size. The smaller ones are the commoner, and are not seen as far.
    spacing: float  # where it is densest
    reach: float
    steepest: float  # the tangent of the slope
    items: Callable[[], list[scenery.Item]]


_HABITS = {
    "ROCKS": _Habit(0.5, (0.12, 0.33, 0.9, 2.5, 7), 4.2, 330, 1.0, scenery.rocks),
    "TREES": _Habit(15.0, (1,), 0.5, 170, 0.75, scenery.trees),
    "GRASS": _Habit(0.26, (1,), 0.9, 260, 0.6, scenery.grasses),
    "COLLECTION": _Habit(2.0, (1,), 4, 300, 0.5, list),
}


class _Things(NamedTuple):
    up: Floats
    sizes: Floats  # in radii
    hashes: Ints
    items: Ints
    colors: Floats  # of the ground

    def taken(self, chosen: Any) -> "_Things":
        return _Things(
            self.up[chosen], self.sizes[chosen], self.hashes[chosen], self.items[chosen], self.colors[chosen]
        )


@frozen(kw_only=True)
class Scatter(Seeded):
    """Rocks, trees or your own objects, near the viewpoints"""

    kind, label, icon, family = "scatter", "Scatter", "OUTLINER_OB_POINTCLOUD", Family.GROUND
    works_on_ground = True

    items: str = setting("ROCKS", "Items", "What is scattered", choices=choices.SCATTERED)
    collection: str = setting(
        "",
        "Collection",
        "Each instance is one of its objects, which stands on its origin",
        kind=Kind.COLLECTION,
        shown=lambda layer: layer.items == "COLLECTION",
        affects=Affects.NO_CACHE,
    )
    density: float = setting(
        1.0, "Density", "A factor on how many there are", least=0, soft=(0, 4), zero_means="off"
    )
    size: float = setting(
        0.0, "Size", "Of a usual one. 0 means a natural size", least=0, kind=Kind.LENGTH, zero_means="auto"
    )
    clearing: float = setting(
        0.0, "Clearing", "The radius of a place that stays free", least=0, kind=Kind.LENGTH, zero_means="off"
    )
    clearing_at: tuple[float, float] = setting(
        (0.0, 0.0),
        "Clearing At",
        "Its middle, in degrees",
        least=-360,
        most=360,
        soft=(-180, 180),
        components=("Latitude", "Longitude"),
        shown=lambda layer: layer.clearing,
    )

    @property
    def needs(self) -> str:
        if self.items == "COLLECTION" and not self.collection:
            return "a collection"
        return "" if self.density else "a density above 0"

    def is_in_body(self, below: Traits) -> bool:
        return False

    def is_ground(self, below: Traits) -> bool:
        return False

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, seeds_parts=True)

    def _usual_size(self, form: Form) -> float:
        """Return it in radii."""
        natural = _HABITS[self.items].metres * form.metre if form.eyes() else _WHOLE_SPHERE_SIZE
        return self.size / form.radius or natural

    def _classes(self, form: Form) -> Iterator[tuple[float, float, float]]:
        """Yield the size, the spacing and the reach of each class, in radii."""
        habit = _HABITS[self.items]
        for factor in habit.classes if form.eyes() else (1,):
            size = self._usual_size(form) * factor
            yield size, size * habit.spacing * factor**0.25 / self.density**0.5, size * habit.reach

    def check(self, form: Form) -> None:
        if not 1e-9 <= (size := self._usual_size(form)) <= 1:
            raise SphereError(
                f"scatter size must be from {1e-9 * form.radius:.3g} to the radius, not {self.size:g}"
            )
        count = sum(expected_count(spacing, form.eyes(), reach) for _, spacing, reach in self._classes(form))
        if count > INSTANCE_LIMIT:
            raise SphereError(
                f"scatter density {self.density:g} at size {size * form.radius:.3g} would make about "
                f"{count:,.0f} instances; the limit is {INSTANCE_LIMIT:,}. "
                f"density {float(f'{0.9 * self.density * INSTANCE_LIMIT / count:.2g}'):g} would fit"
            )

    def notices(self, site: Site) -> Iterator[str]:
        if self._usual_size(site.form) < 1e-5 and site.form.focus_axes() is None:
            yield "things this small keep their shape only near the origin: set origin to FOCUS"

    def parts(self, site: Site) -> Iterator[Part]:
        form, is_own = site.form, self.items == "COLLECTION"
        facts = palette_of(form).name, shows_terrain(form), form.color
        part = site.overlay(_ROLE, self._look(form), partial(self._surface, site), *facts)
        unit = self._usual_size(form) * form.radius if form.eyes() and not self.size else 0.0
        yield replace(
            part,
            look=None if is_own else part.look,
            modifiers=(Instancing(self.collection, unit) if is_own else Instancing(),),
            dials=(*GROUND_DIALS, AIR_AMOUNT.name),
        )

    def _look(self, form: Form) -> ScatterLook:
        if self.items != "ROCKS":
            return ScatterLook(color=_LEAF, tones=_FOLIAGE, has_air=form.traits.scatters)
        color: Any = palette_of(form).ramps["Rock by Slope"][-1][1:4]
        stone = tuple((at, *(each * gain for each in color), 1.0) for at, gain in ((0.0, 0.3), (1.0, 1.5)))
        return ScatterLook(
            color=color,
            tones=stone,
            dust=0.7 if palette_of(form).is_airless else 0.3,
            has_air=form.traits.scatters,
        )

    def _surface(self, site: Site) -> Surface:
        form, ground, generator = site.form, site.ground(), SeededRandom(self.seed(site.form), self.items)
        found = [
            self._suited(ground, strewn(generator.integer(), spacing, form.eyes(), reach), size)
            for size, spacing, reach in self._classes(form)
        ]
        things = _Things(*map(np.concatenate, zip(*found, strict=True)))
        if not len(things.up):
            warn(f"no ground {'near the viewpoints ' * bool(form.eyes())}suits {self.items.lower()}")
            return empty_surface()
        if (
            eyes := form.eyes()
        ):  # What looks largest comes first, for a viewport or a file that takes only some.
            order = np.argsort(
                lengths(things.up - eyes.feet[eyes.altitudes.argmin()]) / things.sizes, kind="stable"
            )
            things = things.taken(order)
        radii, turns = ground.radii(things.up), fractions(things.hashes, _TURN)[:, None] * (2 * np.pi)
        middles, sizes = ground.placed(things.up, radii), things.sizes * form.radius
        up = normalised(things.up / form.signed_scale()) * ground.front
        east, north = east_and_north(up)
        extras = {GROUND_COLOR: things.colors, MEASURES: np.stack([things.sizes, radii, sizes], axis=1)}
        forward = (east * np.cos(turns) + north * np.sin(turns)) * sizes[:, None]
        surface = instances(middles, forward, up, things.items, _HABITS[self.items].items(), extras)
        if form.focus_axes() is None:  # Else it is rounded once it has its origin.
            surface = replace(surface, positions=surface.positions.astype(np.float32))
        owners = np.pad(np.arange(len(up)), (0, surface.face_count - len(up)))
        return for_dials(surface, ground, things.up[owners], middles[owners]) if form.dials else surface

    def _suited(self, ground: Ground, places: Strewn, size: float) -> _Things:
        """Return those that the true ground suits, so that no viewpoint decides it."""
        form, up, own = ground.sphere, places.points.T, places.hashes
        chance: Floats = np.ones(len(up))
        items = (fractions(own, _ITEM) * 2 * scenery.VARIANTS).astype(int)
        colors = np.tile(form.color, (len(up), 1))
        if self.clearing:
            away = lengths(up - directions(*np.array(self.clearing_at)[:, None])) * form.radius
            chance = smoothstep(away, self.clearing, 1.6 * self.clearing)
        if ground.relief and len(up):
            relief = replace(ground.relief.at_rest or ground.relief, steps=uniform_steps(ground.relief.steps))
            values = sample(relief.sampler, form.raised_at()(up))
            chance *= _is_free(values, size) * (
                (np.minimum(relief.to_palette(values[HEIGHT]), ground.relief.to_palette(values[HEIGHT])) > 0)
                | (relief.shore <= -1)
            )
            if form.traits.has_rivers and form.traits.landforms != "VALLEYS" and relief.nature.rivers:
                chance *= sample(relief.nature.rivers.sampler(relief.steps), up)[WATER] < 0.3
            if self.items == "ROCKS":
                chance *= (_stoniness(form) + 0.7 * values.get(STONY, 0)) * (1 - 0.98 * values.get(SAND, 0))
            if shows_terrain(form):
                grown = vegetation(form, relief, values, up)
                chance, items, colors = *self._as_plants(grown, chance, items, own), grown.colors
            chosen = np.flatnonzero(fractions(own, _LUCK) < chance)
            chance[chosen] *= (
                _slopes(relief, up[chosen], values[HEIGHT][chosen], size) < _HABITS[self.items].steepest
            )
        if self.items == "COLLECTION":
            items = (fractions(own, _ITEM) * 2**20).astype(int)
        sizes = size * (0.65 + 0.6 * fractions(own, _SIZE))
        is_kept = (fractions(own, _LUCK) < chance) & ground.exists(up)
        return _Things(up, sizes, own, items, colors).taken(is_kept)

    def _as_plants(self, grown: Vegetation, chance: Floats, items: Ints, own: Ints) -> tuple[Floats, Ints]:
        """Return the chances and the items, as the climate has them. Each plant has two kinds."""
        if self.items == "TREES":
            chance, second = chance * grown.woods, smoothstep(grown.temperature, 1, 15)
        elif self.items == "GRASS":
            chance, second = chance * smoothstep(grown.lushness, 0, 0.3), 0.85 * grown.lushness
        else:
            return chance, items
        return chance, items // 2 + scenery.VARIANTS * (fractions(own, _KIND) < second)


def _stoniness(form: Form) -> float:
    """Return how many rocks lie on ordinary ground, as a share of the most. Plants and rain bury them."""
    return 0.012 if form.traits.landforms == "VALLEYS" else 0.13


def _is_free(values: Values, size: float) -> Floats:
    """Return 1 where there is no stream, lake or pad."""
    return (values.get(LEVEL, 0) < 0.02) * (values.get(BANK, 1) > 0.3 * size) * np.ones(len(values[HEIGHT]))


def _slopes(relief: Relief, up: Floats, heights: Floats, reach: float) -> Floats:
    if not len(up):
        return np.zeros(0)
    east, north = (relief.radii(up + axis * reach) - relief.radii_of(heights) for axis in east_and_north(up))
    return np.hypot(east, north) / reach
