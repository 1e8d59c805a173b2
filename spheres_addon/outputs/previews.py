"""These settings aim a preview's camera and its sun."""

import numpy as np

from ..building.inputs import Inputs
from ..errors import about
from ..form.declaration import Declared, declare, setting
from ..frozen import frozen
from ..projection.coordinates import lat_lon
from ..settings.sphere import Sphere
from ..settings.view import View

_SPREAD_OUT = 0.25  # places whose mean direction is shorter than this have no middle
_VIEW = View.settings()
LatLon = tuple[float, float]


@frozen(kw_only=True)
class Preview(Declared):
    view: tuple[float, float] | None = setting(
        (0.0, 0.0),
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
    sun: tuple[float, float] | None = setting(
        (0.0, 0.0), "Sun", "The latitude and longitude where the preview's sun is overhead", is_optional=True
    )
    preview_size: tuple[int, int] = setting(
        (512, 512), "Preview Size", "Its width and height, in pixels", least=4, most=16384
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        with about("view"):
            self._view_at(*(self.view or (0, 0)))
        if self.sun:
            with about("sun"):
                View(latitude=self.sun[0], longitude=self.sun[1])

    def view_of(self, sphere: Sphere, inputs: Inputs) -> View:
        return self._view_at(*(self.view or _best_place(sphere, inputs)))

    def _view_at(self, latitude: float, longitude: float) -> View:
        return View(
            latitude=latitude,
            longitude=longitude,
            altitude=self.view_altitude,
            heading=self.view_heading,
            pitch=self.view_pitch,
        )


def _best_place(sphere: Sphere, inputs: Inputs) -> LatLon:
    """Return the middle of the sphere's data, or else of the sphere."""
    places = (site.layer.places(site) for site in inputs.sites)
    means = [each.mean(axis=0) for each in places if each is not None and len(each)]
    if middles := [each for each in means if np.linalg.norm(each) > _SPREAD_OUT]:
        latitude, longitude = lat_lon(np.mean(middles, axis=0))
        return float(latitude), float(longitude)
    (south, north), (west, east) = sphere.ranges()
    middle_latitude = (south + north) / 2
    middle_longitude = (west + east) / 2 + (sphere.map_center if east - west > 359 else 0)
    return middle_latitude if sphere.inside else min(middle_latitude + 20, 60), (
        middle_longitude + 180
    ) % 360 - 180
