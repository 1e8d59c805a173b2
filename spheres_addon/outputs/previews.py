"""These settings aim a preview's camera and its sun."""

from dataclasses import dataclass

import numpy as np

from ..building.inputs import Inputs
from ..errors import about
from ..mesh.arrays import Floats
from ..projection.coordinates import directions, lat_lon
from ..settings.declaration import Declared, declare, setting
from ..settings.sphere import Sphere
from ..settings.view import View

_UNSET = (-999.0, -999.0)  # stands for a place that the user has not given
_SPREAD_OUT = 0.25  # places whose mean direction is shorter than this have no middle
_VIEW = View.settings()
Place = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Preview(Declared):
    view: tuple[float, float] = setting(
        _UNSET,
        "View",
        "The latitude and longitude of the preview's camera. By default it faces the data",
        is_optional=True,
    )
    view_altitude: float = declare(_VIEW["altitude"])
    view_heading: float = declare(_VIEW["heading"])
    view_pitch: float = declare(_VIEW["pitch"])
    view_field: float = setting(
        0.0, "Field", "Degrees across the preview; 0 suits the view", least=0, most=170
    )
    sun: tuple[float, float] = setting(
        _UNSET, "Sun", "The latitude and longitude where the preview's sun is overhead", is_optional=True
    )
    preview_size: tuple[int, int] = setting(
        (512, 512), "Preview Size", "Its width and height, in pixels", least=4, most=16384
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        with about("view"):
            self._view_at(*((0, 0) if self.view == _UNSET else self.view))
        if self.sun_place:
            with about("sun"):
                View(latitude=self.sun[0], longitude=self.sun[1])

    @property
    def sun_place(self) -> Place | None:
        return None if self.sun == _UNSET else self.sun

    def view_of(self, sphere: Sphere, inputs: Inputs) -> View:
        return self._view_at(*(_best_place(sphere, inputs) if self.view == _UNSET else self.view))

    def _view_at(self, latitude: float, longitude: float) -> View:
        return View(
            latitude=latitude,
            longitude=longitude,
            altitude=self.view_altitude,
            heading=self.view_heading,
            pitch=self.view_pitch,
        )


def _best_place(sphere: Sphere, inputs: Inputs) -> Place:
    """Return the middle of the sphere's data, or else of the sphere."""
    means = [each.mean(axis=0) for each in _data_directions(inputs) if len(each)]
    if middles := [each for each in means if np.linalg.norm(each) > _SPREAD_OUT]:
        latitude, longitude = lat_lon(np.mean(middles, axis=0))
        return float(latitude), float(longitude)
    (south, north), (west, east) = sphere.ranges()
    middle_latitude = (south + north) / 2
    middle_longitude = (west + east) / 2 + (sphere.map_center if east - west > 359 else 0)
    return middle_latitude if sphere.inside else min(middle_latitude + 20, 60), (
        middle_longitude + 180
    ) % 360 - 180


def _data_directions(inputs: Inputs) -> list[Floats]:
    found = [directions(*each.places.T) for each in (inputs.markers, inputs.lines) if each]
    if inputs.regions:
        found.append(directions(*np.array([rings[0][0] for rings in inputs.regions.rings]).T[::-1]))
    if inputs.data and (has_value := ~np.isnan(inputs.data.values)).mean() < 0.5:  # else it covers the globe
        found.append(inputs.data.faces.bin_centres()[has_value])
    return found
