"""An adaptive sphere is fine just where its viewpoints need it."""

from dataclasses import replace
from functools import lru_cache
from math import ceil, cos, log2, pi, radians, sin, sqrt
from typing import Self

import numpy as np

from ...errors import SphereError
from ...fields.field import FINEST_STEP, HEIGHT, Steps, Values, sample
from ...fields.ground.relief import Relief
from ...fields.spacing import Eyes, VaryingSteps
from ...form import choices
from ...form.declaration import Declared, Kind, declare, records_setting, required_setting, setting
from ...form.dials import GROUND_DIALS, Dial
from ...form.form import FACE_LIMIT, Counts
from ...frozen import frozen
from ...mesh.arrays import Floats
from ...mesh.surface import Surface, hinted
from ...projection.coordinates import directions
from ...shapes.adaptive import MARGIN, Criterion, Eye, TooManyFaces, adaptive_sphere
from ..sphere import Sphere
from .solid_types import RESOLUTION

_LEAST_HILLS = 1.0005  # radii: the horizon allows for things this high, even on a smooth sphere
_STEEPEST = 0.3  # A slope may come this near to an eye, as a share of its altitude.
_FALLOFF = 0.12  # how much longer each edge may be than the last, beyond what is seen
_TRIAL_FALLOFF = 3.0  # steeper than the trial's own, so that it wastes no more than a fine mesh does
_USUAL_EDGE = 0.6  # as a share of the longest that is allowed
_FEW = 100  # viewpoints
_TRIAL_ANGLE = 6.0  # degrees: a mesh this coarse is quick to make, and its faces tell those of a finer one


@frozen()
class Viewpoint(Declared):
    """A viewpoint is a place from which the ground is seen."""

    latitude: float = required_setting(0.0, "Latitude", "Degrees north", least=-90, most=90, soft=(-90, 90))
    longitude: float = required_setting(
        0.0, "Longitude", "Degrees east", least=-360, most=360, soft=(-180, 180)
    )
    altitude: float = required_setting(0.1, "Altitude", "Above the ground", kind=Kind.LENGTH)
    heading: float = setting(0.0, "Heading", "Degrees clockwise from north", soft=(0, 360))
    field: float = setting(
        360.0, "Field", "The degrees round the heading that are seen", least=1, most=360, soft=(1, 360)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.altitude <= 0:
            raise SphereError(f"it is under the ground: its altitude must be above 0, not {self.altitude:g}")

    def axes(self) -> Floats:
        """Return the rows east, north and up."""
        up = directions(np.array([self.latitude]), np.array([self.longitude]))
        east = np.array([[-sin(radians(self.longitude)), cos(radians(self.longitude)), 0]])
        return np.concatenate([east, np.cross(up, east), up])

    def sides(self) -> Floats:
        """Return the outward normals of the upright planes that bound its field."""
        turns = [] if self.field == 360 else [90 + self.field / 2, -90 - self.field / 2]
        if self.field < 180:
            turns.append(180)
        bearings = np.radians(np.add(turns, self.heading))
        return np.stack([np.sin(bearings), np.cos(bearings)], axis=1) @ self.axes()[:2]


@frozen(kw_only=True)
class AdaptiveSphere(Sphere):
    """One sphere for a shot from orbit to the ground: fine where the camera goes, and coarse elsewhere"""

    type_name, label, icon = "adaptive", "Adaptive Sphere", "VIEW_CAMERA"
    density = ("resolution",)
    is_seen_up_close = True
    fixed = frozenset(
        {"cage", "inside", "lightmap"}
        | {name for name, each in Sphere.own_settings().items() if each.group == "Shell"}
    )

    resolution: int = declare(
        RESOLUTION,
        default=32,
        tooltip="The density where nothing is near, as an octasphere's",
        shown=lambda values: True,
    )
    edge_angle: float = setting(
        1.0,
        "Edge Angle",
        "The most degrees that an edge in view may span",
        least=0.01,
        most=20,
        soft=(0.25, 5),
    )
    origin: str = setting("CENTER", "Origin", "What lies at the object's origin", choices=choices.ORIGINS)
    viewpoints: tuple[Viewpoint, ...] = records_setting(
        Viewpoint, "Viewpoints", "The places from which it is seen"
    )

    def check(self) -> None:
        super().check()
        for number, each in enumerate(self.viewpoints, 1):
            if each.altitude < FINEST_STEP * self.radius:
                raise SphereError(
                    f"viewpoints, number {number}: altitude {each.altitude:g} is too near for radius "
                    f"{self.radius:g}: at least {FINEST_STEP * self.radius:.3g}"
                )
        if self.origin == "FOCUS":
            conflicts = {
                "axis_scale with air": len(set(self.axis_scale)) > 1 and self.traits.scatters,
                "material RIPPLE": self.material == "RIPPLE",
            }
            if name := next((name for name, is_set in conflicts.items() if is_set), None):
                raise SphereError(f"{name} needs the centre at the origin: set origin to CENTER")

    def dials_in_use(self) -> dict[str, Dial]:
        """Leave out those that move the ground round a focus, where they would lose its precision."""
        dials = super().dials_in_use()
        return {
            name: each for name, each in dials.items() if self.origin != "FOCUS" or name not in GROUND_DIALS
        }

    def check_size(self) -> None:
        if (faces := self.faces_in_all()) > FACE_LIMIT:
            raise self._too_many(faces)

    def _too_many(self, faces: int) -> SphereError:
        base = 8 << self._least_levels
        if base > FACE_LIMIT / 2:
            return SphereError(
                f"resolution {self.resolution} would make {base:,} faces; the limit is {FACE_LIMIT:,}"
            )
        fitting = self.edge_angle * sqrt((faces - base) / (0.8 * FACE_LIMIT - base))
        return SphereError(
            f"edge_angle {self.edge_angle:g} would make about {faces:,} faces; the limit is {FACE_LIMIT:,}. "
            f"edge_angle {ceil(fitting * 100) / 100:g} would fit"
        )

    @property
    def _least_levels(self) -> int:
        return ceil(2 * log2(self.resolution) - 1e-9)

    def shape(self) -> Surface:
        return adaptive_sphere(self._least_levels, Criterion((), 1, 0), lambda up: up, FACE_LIMIT)

    def fitted_shape(self, relief: Relief | None) -> Surface:
        if not self.viewpoints:
            return self.shape()
        scale, found = np.array(self.axis_scale), list[Values]()

        def raised(up: Floats) -> Floats:
            if not relief:
                return up * scale
            found.append(sample(relief.sampler, up))
            return up * scale * relief.radii_of(found[-1][HEIGHT])[:, None]

        criterion = _criterion(self.viewpoints, self.radius, self.axis_scale, self.edge_angle, relief)
        try:
            shape = adaptive_sphere(self._least_levels, criterion, raised, FACE_LIMIT)
        except TooManyFaces:  # Steep ground needs more than the estimate.
            raise self._too_many(max(2 * self.face_count(), 3 * FACE_LIMIT // 2)) from None
        ground = (
            {name: np.concatenate([each.pop(name) for each in found]) for name in list(found[0])}
            if found
            else None
        )
        return hinted(shape, is_refined=True, ground=ground)

    def counts(self) -> Counts:
        """Return an estimate, since the true count depends on the relief."""
        faces = 8 << self._least_levels
        rough = (
            _rough_faces(self.viewpoints, self.radius, self.edge_angle) if len(self.viewpoints) > _FEW else 0
        )
        if rough > FACE_LIMIT / 2:  # A trial of so many would take minutes.
            faces += rough
        elif self.viewpoints:
            angle = max(self.edge_angle, _TRIAL_ANGLE)
            trial = _trial_faces(self.viewpoints, self.radius, self.axis_scale, angle)
            faces += round(trial * ((180 / pi / self.edge_angle + MARGIN) / (180 / pi / angle + MARGIN)) ** 2)
        return Counts(faces, faces)

    @property
    def has_exact_counts(self) -> bool:
        return not self.viewpoints

    def steps(self) -> Steps:
        return (sqrt(pi / (1 << self._least_levels)),) * 2

    def relief_steps(self) -> Steps:
        eyes = self.eyes() or Eyes(np.zeros((0, 3)), np.zeros(0))
        if self.focus_axes() is not None:  # The origin lies on the true ground, however high the last eye is.
            eyes = Eyes(np.vstack([eyes.feet, eyes.feet[-1]]), np.append(eyes.altitudes, FINEST_STEP))
        return VaryingSteps.near(eyes, radians(self.edge_angle) * _USUAL_EDGE, min(self.steps()))

    def eyes(self) -> Eyes | None:
        if not self.viewpoints:
            return None
        latitudes, longitudes, altitudes = np.array(
            [(each.latitude, each.longitude, each.altitude) for each in self.viewpoints]
        ).T
        return Eyes(directions(latitudes, longitudes), altitudes / self.radius)

    def is_fitted_to(self, latitude: float, longitude: float, altitude: float) -> bool:
        eye = Viewpoint(latitude, longitude, altitude).axes()[2] * (self.radius + altitude)
        gaps = (each.axes()[2] * (self.radius + each.altitude) - eye for each in self.viewpoints)
        return any(np.linalg.norm(gap) < 10 * altitude for gap in gaps) or altitude > self.radius / 10

    def focus_axes(self) -> Floats | None:
        return self.viewpoints[-1].axes() if self.origin == "FOCUS" and self.viewpoints else None

    def coarser(self, divisor: int) -> Self:
        return replace(self, edge_angle=self.edge_angle * divisor)


def _criterion(
    viewpoints: tuple[Viewpoint, ...],
    radius: float,
    scale: tuple[float, ...],
    angle: float,
    relief: Relief | None,
) -> Criterion:
    up = np.array([each.axes()[2] for each in viewpoints])
    grounds, (low, high) = (relief.radii(up), relief.bounds) if relief else (np.ones(len(up)), (1.0, 1.0))
    # The lowest ground hides the highest only beyond their two tangents.
    ball, top = low * min(scale), max(high, _LEAST_HILLS) * max(scale)
    eyes = []
    for each, direction, ground in zip(viewpoints, up * scale, grounds, strict=True):
        height = each.altitude / radius
        position = direction * (ground + height / np.linalg.norm(direction))
        reach = sqrt(max(position @ position - ball * ball, 0)) + sqrt(top * top - ball * ball)
        clearance = max(float(np.linalg.norm(position)) - top, _STEEPEST * height)
        eyes.append(Eye(position, reach, clearance, each.sides(), each.field > 180))
    eyes.sort(key=lambda eye: eye.clearance)
    return Criterion(tuple(eyes), radians(angle), _FALLOFF / radians(angle))


@lru_cache(maxsize=8)
def _trial_faces(
    viewpoints: tuple[Viewpoint, ...], radius: float, scale: tuple[float, ...], angle: float
) -> int:
    criterion = replace(_criterion(viewpoints, radius, scale, angle, None), falloff=_TRIAL_FALLOFF)
    return adaptive_sphere(0, criterion, lambda up: up * scale, FACE_LIMIT).face_count


@lru_cache(maxsize=8)
def _rough_faces(viewpoints: tuple[Viewpoint, ...], radius: float, angle: float) -> int:
    """Return a quick estimate, which errs on the low side. Each level halves the faces round the eyes."""
    latitudes, longitudes, altitudes, fields = np.array(
        [(each.latitude, each.longitude, each.altitude, each.field) for each in viewpoints]
    ).T
    up, heights = directions(latitudes, longitudes), altitudes / radius
    horizons, falloff = (
        np.sqrt(heights * (2 + heights)) + sqrt(_LEAST_HILLS**2 - 1),
        _FALLOFF / radians(angle),
    )
    faces, shares = 0.0, fields / 360 + (1 - fields / 360) / (1 + 0.7 * falloff) ** 2
    for level in range(64):
        edge = 2.5 * 0.5 ** (level / 2)
        limit = edge * (1 / radians(angle) + MARGIN)
        if not len(near := np.flatnonzero(heights < limit)):
            break
        reaches = np.minimum(limit, (limit + falloff * horizons[near]) / (1 + falloff))
        areas = np.minimum(pi * (reaches**2 - heights[near] ** 2).clip(0), 4 * pi) * shares[near]
        # Eyes in one cell share their disc.
        cells = np.unique(np.floor(up[near] / (2 * reaches.max())), axis=0, return_inverse=True)[1].ravel()
        faces += min(float((np.bincount(cells, areas) / np.bincount(cells)).sum()), 4 * pi) / (
            edge * edge / 4
        )
    return round(1.4 * faces)  # Neighbours are halved too, so that no crack forms.
