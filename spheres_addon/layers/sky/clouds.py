"""Clouds are a white shell, with an opacity that comes from the seed or from a picture."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ...fields.air import weather
from ...fields.blender_noise import noise_texture
from ...fields.field import Bounds
from ...fields.images import ImageField
from ...fields.noise import as_points
from ...files.image_files import ImageData
from ...form.declaration import Kind, fraction_setting, path_setting
from ...form.dials import RELIEF_AMOUNT, UNFOLD, Dial
from ...form.form import Counts, Form
from ...form.traits import Traits
from ...frozen import frozen
from ...looks import recipes
from ...looks.look import FormatSupport, GeneratedImage, Look, PlainMaterial
from ...looks.map_names import COLOR_MAP
from ...looks.mapping import ImageMapping
from ...looks.maps.painting import Painter, PaintSources, as_bytes
from ...looks.space import SphereSpace
from ...looks.textures import Textures
from ...mesh.arrays import Array, Floats
from ...part import Part, Role
from ...projection.image_layouts import ASPECTS, projection_named
from ...projection.pixels import decoded, grey, has_alpha
from ..layer import Family, Seeded
from ..site import Site
from .air import AIR_AMOUNT

CLOUD_WHITE = 0.9
# Noise carries on where the weather map ends. Its octaves begin at this frequency.
PUFF_SCALE, PUFF_ROUGHNESS, PUFF_STRENGTH = 230, 0.66, 3.0
CLOUD_COVER = Dial("cloud_cover", 0.0, "Cloud Cover", "The share of the sky under clouds", 0, 1, 1)
CLOUD_TURN = Dial(
    "cloud_turn", 0.0, "Cloud Turn", "Degrees that the clouds have drifted east", -1e6, 1e6, 360
)

_ROLE = Role("CLOUDS", is_sky=True, surrounds_body=True, map_name="clouds")
_USUAL_HEIGHT = 0.004  # radii


@frozen(kw_only=True)
class Clouds(Seeded):
    """Clouds from the seed, or from a picture"""

    kind, label, icon, family = "clouds", "Clouds", "OUTLINER_DATA_VOLUME", Family.SKY
    all_dials = CLOUD_COVER, CLOUD_TURN

    cover: float = fraction_setting(
        0.3,
        "Cover",
        "The share of the sky under seeded clouds",
        shown=lambda layer: not layer.file,
        zero_means="off",
    )
    file: str = path_setting(
        "Cloud Map", "A picture of clouds: its alpha, or else its brightness", is_picture=True
    )
    height: float = fraction_setting(
        0.0,
        "Cloud Height",
        "Above the radius, in radii. 0 means just above the highest ground",
        kind=Kind.HEIGHT,
        zero_means="auto",
    )

    @property
    def needs(self) -> str:
        return "" if self.cover or self.file else "a cover above 0, or a cloud map"

    def traits(self, below: Traits, form: Form) -> Traits:
        return replace(below, has_sky_pictures=True) if self.file else replace(below, seeds_parts=True)

    def extra_faces(self, form: Form, counts: Counts) -> int:
        return 2 * form.sky_rings() ** 2

    def dials(self, form: Form, number: int) -> tuple[Dial, ...]:
        has_cover = not (self.file or number)  # One dial cannot stand for two covers.
        return (replace(CLOUD_COVER, default=self.cover), CLOUD_TURN) if has_cover else (CLOUD_TURN,)

    def posed(self, dials: Mapping[str, float], number: int) -> Self:
        return (
            self.changed(cover=dials[CLOUD_COVER.name]) if CLOUD_COVER.name in dials and not number else self
        )

    def parts(self, site: Site) -> Iterator[Part]:
        form, dials = site.form, [*self.dials(site.form, site.number), AIR_AMOUNT, UNFOLD]
        if self.height:  # They stay at their height, and peaks may stand above them.
            bounds, height = Bounds(1, 1), self.height
        else:
            bounds, height, dials = site.bounds, _USUAL_HEIGHT * (1 + site.number), [RELIEF_AMOUNT, *dials]
        look: Look
        if self.file:
            layout = form.image_layout
            # The shell has lat/lon UVs, so a picture in the body's layout needs its projection named.
            if layout == "UV" and form.uv_layout in ASPECTS.keys() - {"EQUIRECT"}:
                layout = form.uv_layout
            shell = site.shell(
                bounds, height, texture=self.file, image_layout=layout, fisheye_angle=form.fisheye_angle
            )
            look = CloudMapLook.on_shell(shell, has_air=form.traits.scatters)
        else:
            shell = site.shell(bounds, height)
            look = SeededCloudLook.on_shell(shell, self.seed(site.form), self.cover)
        look = replace(look, has_air=form.traits.scatters)
        part = site.shell_part(_ROLE, shell, look, tuple(each.name for each in dials))
        yield replace(part, map_turn=form.posed_value(CLOUD_TURN))


@frozen(kw_only=True)
class _CloudLook(Look):
    kind = "CLOUDS"
    is_translucent = True

    def plain_material(self) -> PlainMaterial:
        return PlainMaterial(has_alpha=True, is_matt=True)


@frozen(kw_only=True)
class SeededCloudLook(_CloudLook):
    painted_maps = (COLOR_MAP,)

    seed: int
    cover: float  # the fraction of the sky

    @classmethod
    def on_shell(cls, shell: Form, seed: int, cover: float) -> Self:
        textures = Textures(mapping=ImageMapping(projection=projection_named("EQUIRECT")))
        return cls(
            textures=textures, space=SphereSpace(SphereSpace.of(shell).to_sphere), seed=seed, cover=cover
        )

    def recipe(self) -> dict[str, Any]:
        return super().recipe() | {"weather": (self.seed, self.cover)}

    def generated_images(self) -> dict[str, GeneratedImage]:
        recipe = recipes.of_facts("weather", self.seed)
        return {"cloud_map": GeneratedImage("Weather", recipe, self._scores, is_data=True)}

    def _scores(self) -> Array:
        return weather.weather_map(self.seed, weather.ROWS)

    def painters(self, sources: PaintSources, step: float) -> list[Painter]:
        # The opacity is averaged, and not the score, or a coarse map would lack the small clouds.
        is_fine = step < np.pi / weather.ROWS * 0.99
        pixels = self._scores() if is_fine else self._opacity(decoded(self._scores()))
        sampler = ImageField([pixels], projection_named("EQUIRECT")).pixel_sampler((step, step))

        def paint(up: Floats) -> dict[str, Floats]:
            found = sampler(up)[:, 0]
            if is_fine:
                puffs = noise_texture(as_points(up * PUFF_SCALE), 1, PUFF_ROUGHNESS) * PUFF_STRENGTH
                found = self._opacity(found, puffs)
            return {COLOR_MAP: _white_with(found)}

        return [paint]

    def _opacity(self, values: Floats, puffs: Floats | float = 0) -> Floats:
        scores = (values * 2 - 1) * weather.SCORE_RANGE + puffs
        return weather.opacity_of(weather.optical_depth(scores, self.cover)).astype(np.float32)

    def export_losses(self, support: FormatSupport) -> list[str]:
        return [] if support.materials else ["clouds"]


@frozen(kw_only=True)
class CloudMapLook(_CloudLook):
    """The opacity is the image's alpha, or its brightness if it has no alpha that says anything."""

    @classmethod
    def on_shell(cls, shell: Form, *, has_air: bool) -> Self:
        """Return the look of a shell that has the cloud map as its texture."""
        look = cls.with_mapping(shell, None, ImageMapping.of(shell))
        if has_air:  # Its nodes then add detail by direction.
            look = replace(look, space=look.space or SphereSpace.of(shell))
        return replace(look, textures=replace(look.textures, paths={"cloud_map": shell.texture}))

    def images_to_paint(self, images: Mapping[str, ImageData]) -> Mapping[str, ImageData]:
        return {"texture": _as_clouds(images["cloud_map"])}


def _as_clouds(image: ImageData) -> ImageData:
    """Return a cloud map as white, with its opacity in the alpha."""
    values = decoded(image.pixels)
    opacity = values[..., -1] if has_alpha(values) and values[..., -1].min() < 1 else grey(values)
    return replace(image, pixels=as_bytes(COLOR_MAP, _white_with(opacity)))


def _white_with(opacity: Floats) -> Floats:
    """Return linear RGBA."""
    white = np.broadcast_to(np.float32(CLOUD_WHITE), (*opacity.shape, 3))
    return np.concatenate([white, opacity[..., None]], axis=-1, dtype=np.float32)
