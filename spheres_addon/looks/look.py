"""A look is one kind of material, with just the values that it depends on, so that equal looks can share one.

Each look is a subclass of `Look`, in a module of its own. Its nodes are one function in `blender/shaders`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..files.image_files import ImageData
from ..form.form import Form
from ..frozen import frozen
from ..mesh.arrays import Array, Floats
from .map_names import ALL_MAPS, COLOR_MAP, GLOW_MAP, NIGHT_MAP, Maps
from .mapping import ImageMapping
from .maps.painting import USUAL_STEP, Painter, PaintSources, canvas_of, paint_canvas, texel_step, width_for
from .maps.texture_painting import TextureSources
from .palettes import Palette
from .ramps import Stops
from .space import SphereSpace, magnification_of
from .textures import Textures

Color = tuple[float, float, float]


class GeneratedImage(NamedTuple):
    """This record describes an image that is worked out, and not read from a file."""

    name: str
    recipe: str
    draw: Callable[[], Array]
    is_data: bool = False


class FormatSupport(NamedTuple):
    """This record says how much of a look a file format can hold."""

    materials: bool
    nodes: bool
    corner_colors: bool


class PlainMaterial(NamedTuple):
    """This record says how an exported material shows a look's maps."""

    has_alpha: bool = False  # in its colour map
    is_matt: bool = False
    is_unlit: bool = False
    opacity: float = 1.0
    is_two_sided: bool = False
    is_metal: bool = False
    specular: float = 0.5  # Blender's level, where it is not matt


@frozen()
class Modifier(ABC):
    """This record describes a Geometry Nodes modifier. Its nodes are one function in `blender/nodes`."""

    name: ClassVar[str]  # of the modifier and of its node group
    comes_last: ClassVar[bool] = False  # even after the dials

    @classmethod
    def key(cls) -> str:
        """Return the word that stands for its class in recipes."""
        return cls.name.lower()

    @abstractmethod
    def recipe(self) -> list[Any]:
        """Return all that its nodes depend on, as plain values."""

    def moved(self, matrix: Floats) -> Self:
        """Return it for a mesh that this matrix has transformed."""
        return self

    def inputs(self) -> dict[str, Any]:
        """Return the values of its group's inputs, by name. A change of those needs no new group."""
        return {}

    @property
    def scene_inputs(self) -> Mapping[str, str]:
        """Return the inputs that follow the scene, each with the path of its property there."""
        return {}

    @property
    def driven_dials(self) -> tuple[str, ...]:
        """Return the dials that drive its inputs. Each input has its dial's label."""
        return ()


@frozen(kw_only=True)
class Look:
    kind: ClassVar[str]  # only for its recipe and its material's name
    reads_terrain: ClassVar[bool] = False  # its meshes need the attribute `terrain`
    is_translucent: ClassVar[bool] = False  # it lies over the sphere, which shows through
    is_instanced: ClassVar[bool] = False  # so that the object's space is that of each instance
    is_baked: ClassVar[bool] = False
    is_painted_already: ClassVar[bool] = False  # it holds its maps, at the size that is wanted
    casts_shadow: ClassVar[bool] = True
    is_blended: ClassVar[bool] = False  # EEVEE draws it over all else. Other looks keep their order by depth.

    color: Color = Form.color  # in Solid view, and where there is no colour map
    textures: Textures = field(default_factory=Textures)
    space: SphereSpace | None = None  # if its nodes need directions
    has_air: bool = False  # it lies in air that scatters
    has_near_detail: bool = False  # it is made to be seen from the ground too
    has_fine_mesh: bool = False  # wherever an eye is near, so that the mesh's own coasts are sharp
    dials: tuple[str, ...] = ()  # that its nodes follow
    magnification: float = 1.0  # of its mesh, by an applied scale
    flood_palette: Palette | None = None  # for the water and the sea floor that `sea_level` paints over it

    @classmethod
    def of(cls, sphere: Form, matrix: Floats | None = None) -> "Look":
        """Return the sphere's look. `matrix` places the sphere within another mesh that it joins."""
        return cls.with_mapping(sphere, matrix, ImageMapping.of(sphere))

    @classmethod
    def with_mapping(cls, sphere: Form, matrix: Floats | None, mapping: ImageMapping, **own: Any) -> Self:
        """Return a look with the sphere's colour and images, and with its `own` fields."""
        textures = Textures.of(sphere, mapping)
        if textures.needs_direction:
            own.setdefault("space", SphereSpace.of(sphere, matrix))
        return cls(color=sphere.color, textures=textures, **own)

    @classmethod
    def modifiers(cls, sphere: Form, matrix: Floats | None = None) -> tuple[Modifier, ...]:
        """Return the modifiers that go with the look."""
        return ()

    def in_surroundings(self, **fields: Any) -> Self:
        """Return it with the fields that say where it is seen. Any look within it gets them too."""
        return replace(self, **fields)

    def moved(self, matrix: Floats) -> Self:
        """Return it for a mesh that this matrix has transformed."""
        factor = round(magnification_of(matrix), 6) if "bump_map" in self.textures.paths else 1.0
        space = self.space and self.space.moved(matrix)
        return self.in_surroundings(space=space, magnification=self.magnification * factor)

    # The material in Blender

    def recipe(self) -> dict[str, Any]:
        """Return all that its nodes depend on, as plain values."""
        recipe = {"kind": self.kind, "color": self.color, **self.textures.recipe()}
        recipe |= {
            "air": self.has_air,
            "near": self.has_near_detail,
            "fine": self.has_fine_mesh,
            "dials": self.dials or None,
            "magnification": None if self.magnification == 1 else self.magnification,
            "flood": self.flood_palette and self.flood_palette.name,
        }
        if self.space:
            recipe |= {
                "to_sphere": self.space.to_sphere,
                "inside": self.space.inside,
                "focused": self.space.is_moved,
            }
        return recipe

    @property
    def label(self) -> str:
        """Return the word that names its material."""
        return self.kind.title()

    @property
    def is_emissive(self) -> bool:
        return self.has_air or NIGHT_MAP in self.maps or GLOW_MAP in self.maps

    @property
    def is_bumped(self) -> bool:
        """Return whether it shades relief that the mesh lacks, which an export must bake."""
        return self.textures.bump_is_relief

    @property
    def is_shared(self) -> bool:
        """Return whether spheres share its material. A world's is its own, since artists edit it."""
        return not (self.has_ramps or self.is_translucent or self.has_air)

    @property
    def has_ramps(self) -> bool:
        """Return whether `with_ramps` changes it."""
        return bool(self.editable_ramps())

    def test_grid(self) -> GeneratedImage | None:
        """Return the image that stands in for a texture, if it needs one and the user gave none."""
        return None

    def generated_images(self) -> dict[str, GeneratedImage]:
        """Return the images that its nodes read besides the user's files, by name."""
        grid = self.test_grid()
        return {"texture": grid} if grid else {}

    def nature_images(self) -> tuple[Form | None, tuple[str, ...]]:
        """Return the sphere whose rivers or climate its nodes read, and the names of those images."""
        return None, ()

    def borrowed_materials(self) -> tuple[str, ...]:
        """Return the names of the user's materials whose nodes it copies."""
        return ()

    def editable_ramps(self) -> Mapping[str, Stops]:
        """Return the colour ramps whose edits in the material reach exports, by their nodes' labels."""
        return {}

    def with_ramps(self, ramps: Mapping[str, Stops]) -> "Look":
        """Return the look with some of its editable ramps replaced."""
        return self

    # Painting

    @property
    def painted_maps(self) -> tuple[str, ...]:
        """Return the names of the maps that its own painters give."""
        return ()

    @property
    def maps(self) -> tuple[str, ...]:
        """Return the names of all the maps that it gives."""
        given = self.textures.maps | set(self.painted_maps)
        if self.test_grid():
            given.add(COLOR_MAP)
        return tuple(name for name in ALL_MAPS if name in given)

    def images_to_paint(self, images: Mapping[str, ImageData]) -> Mapping[str, ImageData]:
        """Return its files' pixels as the textures that they stand for."""
        return images

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        """Return what paints its `painted_maps`, for texels this far apart."""
        return []

    def paint(self, sources: PaintSources) -> Maps:
        """Return its maps, in the UVs of the sphere's mesh."""
        sphere = sources.sphere
        textures = TextureSources(self.textures, sphere, self.images_to_paint(sources.images))
        details = [each.finest for each in textures.fields.values()]
        if self.painted_maps:
            details.append(texel_step(sphere, sphere.bake) if sphere.bake else USUAL_STEP)
        if not details:
            return textures.uv_maps()
        width = width_for(sphere, min(details))
        step = texel_step(sphere, width)
        painters = [textures.painter(step), *self.painters(replace(sources, makes_normals=False), step)]
        has_normal_map = bool(textures.fields.keys() & {"normal_map", "bump_map"})
        canvas = canvas_of(sphere, [sources.proxy()], width, with_axes=has_normal_map)
        return textures.uv_maps() | paint_canvas(canvas, sphere, painters)

    # Exports

    @property
    def is_painted_by_direction(self) -> bool:
        """Return whether an export must paint it, and so needs UVs that do not overlap."""
        return self.textures.mapping.is_by_direction or bool(self.painted_maps)

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=self.textures.has_alpha)

    def face_colors(self) -> tuple[str, Callable[[Floats], Floats]] | None:
        """Return a face attribute's name and the function from it to linear RGBA, if that shows the look."""
        return None

    def face_opacities(self, values: Floats) -> Floats:
        """Return how much each face hides, from the attribute that `face_colors` names."""
        return np.full(len(values), self.plain_material().opacity)

    def export_losses(self, support: FormatSupport) -> list[str]:
        """Return what a format cannot hold of it, in words that can follow "cannot hold"."""
        if not support.materials:
            return list(self.textures.paths)
        if NIGHT_MAP in self.maps and not support.nodes:
            return ["the night_map's dark side: its lights show by day too"]
        return []
