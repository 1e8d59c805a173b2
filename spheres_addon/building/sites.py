"""Each layer of a sphere is handed a site, which reads and builds no more than the layer asks for."""

from collections.abc import Callable
from functools import cached_property
from math import cos, pi, sqrt
from typing import TYPE_CHECKING, Any

from ..data.faces import Faces
from ..data.ground import Ground
from ..fields.field import Bounds, Steps
from ..files.tabular.column_names import columns_named
from ..files.times import Times
from ..form.conditions import has_covers
from ..form.declaration import Affects
from ..form.dials import DATA_STEP, GROUND_DIALS
from ..form.form import Form
from ..layers.layer import Layer, Source
from ..layers.site import Files, Site
from ..looks.look import Look
from ..mesh.surface import Surface
from ..part import Geometry, Part, Role, digest_of
from ..settings.entries import Entry
from ..settings.short_names import SHORT_NAMES, shared_names_of
from ..settings.sphere import Sphere
from ..settings.types.grid_types import UVSphere
from ..settings.types.solid_types import Icosphere
from .finishing import plain_geometry

if TYPE_CHECKING:
    from .inputs import Inputs

_SAG, _MOST_RINGS = 0.08, 256  # the share of its height by which a face's middle may lie lower
WITHOUT_UVS = Icosphere(uv_layout="NONE")


class LayerSite(Site):
    form: Sphere

    def __init__(self, inputs: "Inputs", entry: Entry) -> None:
        self._inputs, self.entry, self.layer = inputs, entry, entry.layer
        self.form, self.name, self.number, self.below = inputs.sphere, entry.name, entry.number, entry.below

    @property
    def files(self) -> Files:
        assert self._inputs.files
        return self._inputs.files

    def source(self, layer: Layer[Source]) -> Source:
        return self._source

    @cached_property
    def _source(self) -> Any:
        with self.entry.speaking():
            return self.layer.read(self)

    def _followers(self, short_name: str) -> list[Entry]:
        """Return the layers that follow a shared name. One that is turned off still answers for it."""
        target, reached = SHORT_NAMES[short_name].target, self.form.stack.reached_by(short_name)
        return [
            each
            for each in map(self.form.entries.__getitem__, reached)
            if not (each.layer.needs or each.layer.owns(target))
        ]

    def _sharing(self, name: str) -> list[Layer]:
        short_name = shared_names_of(type(self.layer)).get(name)
        followers = self._followers(short_name) if short_name else []
        return [each.layer for each in followers if each != self.entry] if self.entry in followers else []

    def follows(self, name: str) -> bool:
        return self.entry in self._followers(shared_names_of(type(self.layer))[name])

    def shares(self, name: str) -> bool:
        return bool(self._sharing(name))

    def may_lack(self, name: str) -> bool:
        offers = (each.columns(name, self.files.resolve) for each in self._sharing(name))
        return any(columns is None or columns_named(getattr(self.layer, name), columns) for columns in offers)

    def is_unused(self, short_name: str) -> bool:
        return short_name in self.form.stack.loose and not self._followers(short_name)

    @property
    def timeline(self) -> Times:
        assert self._inputs.timeline
        return self._inputs.timeline

    @property
    def steps(self) -> Steps:
        return self._inputs.steps or self.form.relief_steps()

    @property
    def bounds(self) -> Bounds:
        return self._inputs.bounds

    @property
    def faces(self) -> Faces:
        return self._inputs.faces

    def ground(self, *, is_embedded: bool = False) -> Ground:
        return self._inputs.ground(is_embedded=is_embedded)

    def overlay(
        self,
        role: Role,
        look: Look,
        build: Callable[[], Surface],
        *facts: Any,
    ) -> Part:
        inputs, layer = self._inputs, self.layer

        def build_on_ground() -> Surface:
            _ = self.ground(), layer.wants_time and inputs.timeline  # A fault in those is not this layer's.
            with self.entry.speaking():
                return build()

        timed = [each for each in inputs.timed_entries if layer.has_steps and each != self.entry]
        digest = digest_of(
            inputs.ground_digest,
            self.layer.kind,
            self.layer.facts(Affects.MESH),
            self.layer.seed(self.form),
            facts,
            *((each.index < self.entry.index, each.layer.facts(Affects.MESH)) for each in timed),
        )
        return Part(
            self.name,
            role,
            Geometry(
                build_on_ground, digest, inputs.versions_of([*inputs.ground_entries, self.entry, *timed])
            ),
            look,
            casts_shadow=not layer.is_unlit,
            uv_settings=WITHOUT_UVS,
            dials=(*GROUND_DIALS, DATA_STEP.name) if layer.has_steps else GROUND_DIALS,
        )

    def shell(self, bounds: Bounds, height: float, **settings: Any) -> Form:
        sphere, rings = self.form, self.form.sky_rings()
        if has_covers(sphere):  # An eye flies just under it, so its faces must lie at nearly one height.
            rings = min(max(rings, round(pi / 2 / sqrt(_SAG * height))), _MOST_RINGS)
        if sphere.inside:  # the sky is then nearer the centre
            radius = max(bounds.low - height, bounds.low / 4) * 0.98
        else:  # the middles of its faces must clear the ground too
            radius = (bounds.high + height) / cos(pi / 2 / rings) ** 2
        if sphere.base:
            settings |= {"base": sphere.base_of_ball(radius), "cap": False}
        return UVSphere(
            radius=sphere.radius * radius,
            segments=2 * rings,
            rings=rings,
            axis_scale=sphere.axis_scale,
            inside=sphere.inside,
            map_center=sphere.map_center,
            **sphere.range_settings(),
            **settings,
        )

    def shell_part(self, role: Role, shell: Form, look: Look, dials: tuple[str, ...]) -> Part:
        geometry = plain_geometry(shell)
        return Part(
            self.name, role, geometry, look, casts_shadow=look.casts_shadow, uv_settings=shell, dials=dials
        )

    def free_part(self, role: Role, look: Look, build: Callable[[], Surface], *facts: Any) -> Part:
        return Part(
            self.name, role, Geometry(build, digest_of(*facts)), look, uv_settings=WITHOUT_UVS, dials=()
        )
