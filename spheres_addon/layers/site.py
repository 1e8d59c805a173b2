"""A site is all that a layer is handed: the sphere's form, the files, and the ground under it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ..data.faces import Faces
from ..data.figure.lettering import Font
from ..data.ground import Ground
from ..data.polygons import Triangulator, triangulate_without_blender
from ..errors import SphereError
from ..fields.field import Bounds, Steps
from ..fields.ground.height_files import read_heights
from ..fields.ground.height_map import HeightGrid
from ..files.image_files import ImageData
from ..files.paths import resolve_path
from ..files.times import Times
from ..form.form import Form
from ..form.traits import Traits
from ..frozen import frozen
from ..looks.look import Look
from ..mesh.surface import Surface
from ..part import Part, Role
from ..projection.image_layouts import Projection
from .layer import Layer, Source


def _needs_blender(*arguments: Any) -> NoReturn:
    raise SphereError("labels and legends need Blender")


def _from_working_folder(path: str) -> Path:
    return resolve_path(path, Path.cwd())


def _height_grid(setting: str, path: str, channel: str, projection: Projection | None) -> HeightGrid:
    return read_heights(setting, _from_working_folder(path), channel, projection)


@frozen(kw_only=True)
class Files:
    """This record finds and reads files. Its defaults are for plain Python, and Blender replaces them."""

    resolve: Callable[[str], Path] = _from_working_folder
    # This gives a text that changes with the pixels that Blender holds for a path, if it holds any.
    held_version: Callable[[str], str] = lambda path: ""
    # This takes a map's setting and path. It gives the pixels, if only Blender has them or can read them.
    held_pixels: Callable[[str, str], ImageData | None] = lambda setting, path: None
    # This takes a setting's name, its path, a channel and a projection.
    height_grid: Callable[[str, str, str, Projection | None], HeightGrid] = _height_grid
    triangulate: Triangulator = triangulate_without_blender
    font: Callable[[Path | None, int], Font] = _needs_blender  # This takes the user's file, and a weight.
    # This gives the union of closed meshes, or None if there is no solver for that.
    unite: Callable[[list[Surface]], Surface | None] = lambda surfaces: None


class Site(ABC):
    form: Form
    name: str  # of the layer, and so of its part
    number: int  # how many layers of its kind lie before it
    below: Traits  # of the layers before it

    @property
    @abstractmethod
    def files(self) -> Files: ...

    @abstractmethod
    def source(self, layer: Layer[Source]) -> Source:
        """Return what the layer's `read` gives."""

    @abstractmethod
    def follows(self, name: str) -> bool:
        """Return whether a setting is not the layer's own, and its shared name reaches it."""

    @abstractmethod
    def shares(self, name: str) -> bool:
        """Return whether a setting is not the layer's own, and another layer has the same shared value."""

    @abstractmethod
    def may_lack(self, name: str) -> bool:
        """Return whether it shares a column's name with another layer, whose file does not lack that."""

    @abstractmethod
    def is_unused(self, short_name: str) -> bool:
        """Return whether a shared name has a value that reaches no layer."""

    @property
    @abstractmethod
    def timeline(self) -> Times:
        """Return the steps in time that all layers share."""

    # The ground

    @property
    @abstractmethod
    def steps(self) -> Steps:
        """Return the angles between the samples that the relief is read for."""

    @property
    @abstractmethod
    def bounds(self) -> Bounds:
        """Return the ground's least and greatest radius, as fractions of the sphere's."""

    @property
    @abstractmethod
    def faces(self) -> Faces: ...

    @abstractmethod
    def ground(self, *, is_embedded: bool = False) -> Ground: ...

    # Parts

    @abstractmethod
    def overlay(
        self,
        role: Role,
        look: Look,
        build: Callable[[], Surface],
        *facts: Any,
    ) -> Part:
        """Return a part that lies on the ground. `facts` are what it takes from the layers below it."""

    @abstractmethod
    def shell(self, bounds: Bounds, height: float, **settings: Any) -> Form:
        """Return a ball round the sphere, which clears these bounds by `height` radii."""

    @abstractmethod
    def shell_part(self, role: Role, shell: Form, look: Look, dials: tuple[str, ...]) -> Part: ...

    @abstractmethod
    def free_part(self, role: Role, look: Look, build: Callable[[], Surface], *facts: Any) -> Part:
        """Return a part that follows no dial, and whose mesh depends on nothing but the `facts`."""
