"""A job is one sphere to write, checked without Blender."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from ..errors import SphereError
from ..files.paths import as_text, check_readable, resolve_path
from ..files.writing import check_writable
from ..form.declaration import Declared, declare, path_setting, setting
from ..frozen import frozen
from ..installed import require_blender
from ..layers.layer import NEEDS_FILE
from ..outputs import sculpt_map as sculpt
from ..outputs.assets import CHUNK, Asset, chunk_files
from ..outputs.dome_lists import DOME_FILES
from ..outputs.films import film_files
from ..outputs.formats import FORMATS, format_of
from ..outputs.levels import levels_of
from ..outputs.previews import Preview
from ..outputs.skies import sky_files
from ..outputs.world_maps import MapOptions
from ..settings.placement import Placement
from ..settings.presets import preset_named
from ..settings.sphere import Sphere


@frozen(kw_only=True)
class Outputs(MapOptions, Preview, Asset):
    output: str = path_setting("Output", "The mesh, ending in " + ", ".join(FORMATS))
    variants: int = setting(
        1,
        "Variants",
        "How many worlds, with the seeds from seed on. Put {seed} in the output",
        least=1,
        most=10_000,
    )
    preview: str = path_setting("Preview", "A rendered picture, ending in .png")
    film: str = path_setting(
        "Film", "The steps in time or one turn, ending in .mp4, or with {frame} in it and ending in .png"
    )
    film_seconds: float = setting(
        6.0, "Film Seconds", "Its length, at 24 frames a second", least=0.05, most=3600
    )
    sky: str = path_setting(
        "Sky", "The view all round, as an HDRI or a skybox, ending in .exr, .hdr, .png or .jpg"
    )
    maps: str = path_setting(
        "Maps", "Plain images of the world, with {map} in the path, ending in .png or .exr"
    )
    report: str = path_setting("Report", "Counts, roundness, area ratio and settings, ending in .json")
    tiles: str = path_setting("Tiles", "Each tile's id, centre, area and neighbours, ending in .json")
    legend: str = path_setting("Legend", "The title and the legends of data, ending in .svg")
    struts: str = path_setting(
        "Struts", "Each kind of a dome's strut, with its length and angle, ending in .csv"
    )
    hubs: str = path_setting("Hubs", "Each kind of hub, with its struts and their angles, ending in .csv")
    panels: str = path_setting("Panels", "Each kind of panel, with its sides and angles, ending in .csv")
    plan: str = path_setting("Plan", "A lettered map to build the dome from, ending in .svg")
    sculpt_map: str = path_setting("Sculpt Map", "The shape as a sculpt map, ending in .png or .tga")
    sculpt_size: int = declare(sculpt.SIZE)


_ENDINGS = {"preview": ".png", "report": ".json", "tiles": ".json", "legend": ".svg"}
_ENDINGS |= {key: each.ending for key, each in DOME_FILES.items()}


def keys_of(sphere_type: type[Sphere]) -> list[str]:
    return ["name", "preset", "layers", *Outputs.settings(), *sphere_type.settings(), *Placement.settings()]


@frozen()
class Job:
    name: str
    sphere: Sphere
    placement: Placement
    outputs: Outputs
    folder: Path  # where relative paths start
    numbered: bool = False  # objects are named after their level of detail
    has_range: bool = False  # of the user's, which a photo's crop does not change
    is_variant: bool = False

    @classmethod
    def from_values(cls, sphere_type: type[Sphere], values: dict[str, Any], folder: Path) -> Self:
        if "preset" in values:
            values = preset_named(values["preset"]).values_under(values)
        settings = _taken(values, sphere_type)
        sphere = sphere_type(**settings | {"layers": values.get("layers", ())})
        sphere = sphere.changed(
            {key: str(_resolve_path(folder, text)) for key, text in sphere.paths().items()}
        )
        has_range = any(
            sphere_type.settings()[key].group == "Range" for key in settings.keys() - {"uv_fit", "solid"}
        )
        return cls.for_sphere(sphere, values, folder, has_range=has_range)

    @classmethod
    def for_sphere(
        cls, sphere: Sphere, values: dict[str, Any], folder: Path, *, has_range: bool = False
    ) -> Self:
        """Return the job that takes its outputs, its placement and its name from the values."""
        outputs, placement = Outputs(**_taken(values, Outputs)), Placement(**_taken(values, Placement))
        files = [
            value for key, value in outputs.values().items() if value and Outputs.settings()[key].is_path
        ]
        if not files:
            raise SphereError("output is missing: name the file to write")
        stem = re.sub(
            r"(?i)[-_. ]*((lod)?\{lod\}|\{name\}|\{seed\}|\{part\}|\{map\}|\{frame\}|\{face\}|\{chunk\})",
            "",
            Path(files[0]).stem,
        ).lstrip("-_. ")
        name = values.get("name", stem or sphere.type_name)
        numbered = "lods" in values or "{lod}" in outputs.output
        sphere = sphere.changed({"mark_struts": True} if outputs.struts else {})
        if outputs.film and sphere.traits.has_legends and "show_legend" not in values:  # It has the date.
            sphere = sphere.changed({"show_legend": True})
        return cls(name, sphere, placement, outputs, folder, numbered, has_range)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip() or "\0" in self.name:
            raise SphereError(f"name must be some text, not {self.name!r}")
        if self.outputs.output:
            self.outputs.check_output(Path(self.outputs.output), self.sphere)
        for key, ending in _ENDINGS.items():
            check_ending(key, self.path(key), ending)
        for key, path in self.outputs.values().items():
            if found := re.search(r"\{(chunk|frame|lod|map|name|part|seed)s\}", str(path)):
                raise SphereError(f"the {key} has {found[0]}: did you mean {{{found[1]}}}?")
        if self.outputs.variants > 1:
            self._check_seed_in_paths()
        if self.outputs.legend and not self.sphere.traits.has_legends:
            raise SphereError("legend needs values: a file as data, or a field for regions, markers or lines")
        if self.outputs.tiles:
            self.sphere.as_tiled()
        _ = self.levels, self.files, self.map_files, self.film_files, self.sky_files  # each may refuse

    def _check_seed_in_paths(self) -> None:
        for key, text in self.outputs.values().items():
            if Outputs.settings()[key].is_path and text and "{seed}" not in text and key != "report":
                raise SphereError(f"with variants, put {{seed}} in the {key}: not {text!r}")

    def variants(self) -> list[Self]:
        if self.outputs.variants == 1:
            return [self]
        seeds = range(self.sphere.seed, self.sphere.seed + self.outputs.variants)
        outputs = replace(self.outputs, variants=1)
        return [
            replace(self, sphere=replace(self.sphere, seed=seed), outputs=outputs, is_variant=True)
            for seed in seeds
        ]

    @property
    def label(self) -> str:
        """Return what tells it from the other jobs of a plan."""
        return f"{self.name} (seed {self.sphere.seed})" if self.is_variant else self.name

    @cached_property
    def levels(self) -> dict[str, Sphere]:
        """Return the levels of detail, by the name of each one's object."""
        spheres = levels_of(self.sphere, self.outputs.lods)
        name = as_text(self.name)
        return {f"{name}_LOD{level}" if self.numbered else name: each for level, each in enumerate(spheres)}

    def path(self, key: str) -> Path | None:
        return self._path(key, {"lod": "0"}) if getattr(self.outputs, key) else None

    def _path(self, key: str, words: dict[str, str]) -> Path:
        return _resolve_path(
            self.folder,
            getattr(self.outputs, key),
            {"name": self.name, "seed": str(self.sphere.seed)} | words,
        )

    @property
    def files(self) -> dict[Path, tuple[list[int], str]]:
        """Return the meshes' files, as `Asset.files` gives them."""
        return self.outputs.files(partial(self._path, "output")) if self.outputs.output else {}

    @property
    def map_files(self) -> list[Path]:
        """Return every file that its maps may have."""
        pattern = self.path("maps")
        return [path for each in self.outputs.map_files(pattern).values() for path in each] if pattern else []

    @property
    def film_files(self) -> list[Path]:
        path = self.path("film")
        return film_files(path, self.outputs.film_seconds) if path else []

    @property
    def sky_files(self) -> list[Path]:
        path = self.path("sky")
        return sky_files(path, self.outputs) if path else []

    @property
    def is_in_chunk_files(self) -> bool:
        return CHUNK in self.outputs.output

    @property
    def needs_blender(self) -> str:
        """Return the words for an output that only Blender can write, if it has one."""
        if self.outputs.output and not (file_format := format_of(Path(self.outputs.output))).writer:
            return f"writing {file_format.name}"
        wanted = (key for key in ("preview", "film", "sky", "sculpt_map") if getattr(self.outputs, key))
        return next((f"a {key.replace('_', ' ')}" for key in wanted), "")

    def written(self) -> Iterator[tuple[str, Path]]:
        for output in self.files:
            paths = chunk_files(output, self.sphere).values() if self.is_in_chunk_files else [output]
            yield from (("output", each) for each in paths)
        yield from (("maps", path) for path in self.map_files)
        yield from (("film", path) for path in self.film_files)
        yield from (("sky", path) for path in self.sky_files)
        for key, declared in Outputs.settings().items():
            if declared.is_path and key not in ("output", "maps", "film", "sky") and (path := self.path(key)):
                yield key, path

    def read(self) -> Iterator[tuple[str, Path]]:
        paths = self.sphere.paths().items()
        return ((key, file) for key, text in paths for file in self.sphere.files(key, Path(text)))

    def check_files(self) -> None:
        if self.needs_blender:
            require_blender(self.needs_blender)
        for entry in self.sphere.entries:
            if entry.layer.enabled and entry.layer.needs == NEEDS_FILE:
                raise SphereError(f"layer {entry.name!r} needs a file")
        in_use = self.sphere.paths(in_use=True)
        for key, path in self.read():
            if key in in_use:
                check_readable(self.sphere.subject_of(key), path)
        for key, path in self.written():
            if key == "sculpt_map":
                sculpt.check_path(path)
            else:
                check_writable(path)


def _taken(values: dict[str, Any], declared: type[Declared]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in declared.settings()}


def check_ending(key: str, path: Path | None, ending: str) -> None:
    if path and path.suffix.lower() != ending:
        raise SphereError(f"{key} {str(path)!r} must end in {ending}")


def _resolve_path(folder: Path, text: str, words: dict[str, str] | None = None) -> Path:
    """Resolve a path from the folder. In batch there is no .blend file, so Blender's `//` means it too."""
    return resolve_path(text.removeprefix("//"), folder, words)
