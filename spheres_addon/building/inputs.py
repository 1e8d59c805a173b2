"""A sphere's inputs are what its layers' files and seeds give. Each is read when it is first needed."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from ..data.faces import Faces, face_finder
from ..data.figure.layout import Figure
from ..data.ground import Ground
from ..data.timeline import timeline_of
from ..data.values import Data
from ..errors import SphereError
from ..fields.field import Bounds, Steps
from ..fields.ground.relief import Relief
from ..files.cache import file_version
from ..files.times import NoTime, Times
from ..form.conditions import has_covers, seeds_body
from ..form.declaration import Affects
from ..form.dials import RELIEF_AMOUNT, SEA_LEVEL
from ..frozen import frozen
from ..layers.site import Files
from ..looks.bodies.catalogue import needs_terrain_attribute
from ..looks.palettes import palette_of
from ..part import digest_of
from ..settings.entries import Entry
from ..settings.sphere import Sphere
from .finishing import BodyInputs, with_columns
from .sites import LayerSite


class Extent(NamedTuple):
    """This record is all that the sky, a core, the dials and the focus need to know of the relief."""

    digest: str = ""  # of the ground that it was measured on
    low: float = 1.0  # the least radius, as a fraction of the sphere's
    high: float = 1.0
    depth: float = 0.0  # the radii that the least height lies below zero, which a negative relief turns round
    height: float = 0.0
    at_focus: float = 1.0  # the radius there


@frozen()
class Inputs:
    sphere: Sphere
    files: Files | None = None  # Without them, the sphere is smooth, and its parts serve only to be compared.
    steps: Steps | None = None  # between the samples of its relief, if those are not its vertices
    last_extent: Extent | None = None  # which stands in while a file of the ground is missing

    @cached_property
    def sites(self) -> list[LayerSite]:
        return [LayerSite(self, entry) for entry in self.sphere.active]

    @cached_property
    def faces(self) -> Faces:
        return face_finder(self.sphere)

    @cached_property
    def relief(self) -> Relief | None:
        relief, sphere = self._relief_as_built, self.sphere
        if relief and sphere.pose:
            return relief.posed(sphere.posed_value(RELIEF_AMOUNT), sphere.posed_value(SEA_LEVEL))
        return relief

    @cached_property
    def _relief_as_built(self) -> Relief | None:
        stack, sphere = None, self.sphere
        for site in self.sites if self.files else ():
            with site.entry.speaking():
                stack = site.layer.raised(site, stack)
        if stack is None:
            return None
        relief = stack.finished(sphere.seed if seeds_body(sphere) else 0)
        # Where some of the globe is left out, the depth is checked when the rest is built.
        if relief.bounds.low <= 1e-6 and not (sphere.base or sphere.is_partial):
            raise SphereError(f"relief reaches the centre: {relief.description}")
        if relief.bounds.high > 1e6:
            raise SphereError(f"relief rises over a million radii: {relief.description}")
        return relief

    @cached_property
    def data(self) -> Data | None:
        """Return the values on the body's faces."""
        found = (site.layer.face_values(site) for site in self.sites if self.files)
        return next(filter(None, found), None)

    @cached_property
    def body(self) -> BodyInputs:
        return BodyInputs(self.relief, self.data)

    @cached_property
    def extent(self) -> Extent:
        if not (self.files and self.sphere.traits.has_relief):
            return Extent()
        last, relief_entries = self.last_extent, self.sphere.body_entries(Affects.RIVERS | Affects.CLIMATE)
        if last and last.digest == self.ground_digest and "" in self.versions_of(relief_entries):
            return last
        relief, axes = self.relief, self.sphere.focus_axes()
        assert relief
        assert self._relief_as_built
        # In a pose the sky makes room for higher ground, and does not sink with lower.
        bounds = relief.bounds.including(self._relief_as_built.bounds.high)
        depth, height = (float(each * relief.gain) for each in relief.extremes)
        at_focus = 1.0 if axes is None else float(self.sphere.true_radii(relief, axes[2:])[0])
        return Extent(self.ground_digest, *bounds, depth, height, at_focus)

    @property
    def bounds(self) -> Bounds:
        """Return the ground's least and greatest radius, as fractions of the sphere's."""
        return with_columns(Bounds(self.extent.low, self.extent.high), self.sphere)

    def ground(self, *, is_embedded: bool = False) -> Ground:
        columns = self.data and self.data.at_its_highest() if self.sphere.traits.column_height else None
        digest = digest_of(self.ground_digest, self.versions_of(self.ground_entries), self.steps)
        return Ground(self.faces, self.relief, columns, is_embedded, digest)

    @cached_property
    def timeline(self) -> Times | None:
        """Return the steps in time that the layers share. Without a dial, those of the first that has one."""
        if not (asked := [site for site in self.sites if site.layer.wants_time]):
            return None
        found = {site: times for site in asked if (times := site.layer.times(site))}
        if not found:
            if field := self.sphere.stack.value("data_time_field"):
                raise SphereError(f"no table has the column {field!r}, which data_time_field names")
            with asked[0].entry.speaking():
                raise NoTime("no file has steps in time: give a table's column of dates as data_time_field")
        series = [times for site, times in found.items() if site.layer.has_steps]
        return timeline_of(series) if series else next(iter(found.values()))

    def figure(self, *, only_shown: bool = False) -> Figure:
        """Return the keys of all that is coloured or sized by its value, or just of those with a legend."""
        sites = [
            each for each in self.sites if (each.layer.has_legend if only_shown else each.layer.has_keys)
        ]
        times = self.timeline or next(filter(None, (site.layer.times(site) for site in self.sites)), None)
        keys = [key for site in sites for key in site.layer.keys(site)]
        return Figure(keys, self.sphere.title, self.sphere.caption, times.labels if times else ())

    def unmatched(self) -> dict[str, Mapping[str, list[str]]]:
        return {site.name: found for site in self.sites if (found := site.layer.unmatched(site))}

    # What the meshes are made from

    @cached_property
    def ground_entries(self) -> list[Entry]:
        return [entry for entry in self.sphere.active if entry.layer.is_ground(entry.below)]

    @cached_property
    def timed_entries(self) -> list[Entry]:
        return [entry for entry in self.sphere.active if entry.layer.has_steps]

    @property
    def _timed_beside_body(self) -> list[Entry]:
        """Return the other layers that decide at which steps the body has values."""
        colors = self.sphere.traits.face_colors
        others = [each for each in self.timed_entries if not each.layer.is_in_body(each.below)]
        return others if colors and colors.has_steps else []

    @cached_property
    def ground_digest(self) -> str:
        """Return a text that is the same whenever the settings of the ground are."""
        layers = [(each.layer.kind, each.layer.facts(Affects.MESH)) for each in self.ground_entries]
        return digest_of(self.sphere.type_name, self.sphere.facts(Affects.MESH), self.sphere.pose, layers)

    @property
    def body_digest(self) -> str:
        sphere = self.sphere
        # The look affects the mesh only through attributes: `tangent` for a bake, `terrain`, and its colours.
        of_look = (
            bool(sphere.bake),
            needs_terrain_attribute(sphere),
            sphere.terrain_attributes and sphere.palette,
            *([sphere.palette] if has_covers(sphere) else []),
            *(["by tile"] if sphere.has_gaps and palette_of(sphere).reads_climate else []),
        )
        timed = (each.layer.facts(Affects.MESH) for each in self._timed_beside_body)
        return digest_of(sphere.body_facts(Affects.MESH), of_look, *timed)

    def versions_of(self, entries: Iterable[Entry], affecting: Affects = Affects.MESH) -> tuple[str, ...]:
        """Return a text for each of these layers' paths that affects something."""
        return tuple(
            self.version_of(entry.address(name), path)
            for entry in entries
            for name, path in entry.layer.facts(affecting).items()
            if self.files and isinstance(path, str) and entry.layer.settings()[name].is_path
        )

    def body_versions(self, affecting: Affects) -> tuple[str, ...]:
        sphere = self.sphere
        own = {
            name: path for name, path in sphere.facts(affecting).items() if sphere.setting_at(name).is_path
        }
        entries = [*sphere.body_entries(affecting), *self._timed_beside_body]
        return *starmap(self.version_of, own.items()), *self.versions_of(entries, affecting)

    def version_of(self, address: str, path: str) -> str:
        """Return a text that changes whenever the path's files do. It is empty if they are missing."""
        assert self.files
        if (address, path) not in self._versions:
            held = self.sphere.setting_at(address).takes_image and self.files.held_version(path)
            files = () if held else filter(Path.is_file, self.sphere.files(address, self.files.resolve(path)))
            self._versions[address, path] = held or ", ".join(file_version(address, each) for each in files)
        return self._versions[address, path]

    @cached_property
    def _versions(self) -> dict[tuple[str, str], str]:
        return {}
