"""One sphere to write, checked without Blender."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import SphereError
from ..files import check_readable, check_writable
from ..model import sculpt_map as sculpt
from ..model.declaration import Declared, declare, setting
from ..model.placement import Placement
from ..model.sphere import Sphere
from .formats import FORMATS, format_of


@dataclass(frozen=True, kw_only=True)
class Outputs(Declared):
    output: str = setting("", "Output", "The mesh, ending in " + ", ".join(FORMATS))
    sculpt_map: str = setting("", "Sculpt Map", "The shape as a sculpt map, ending in .png or .tga")
    sculpt_size: int = declare(sculpt.SIZE)


@dataclass(frozen=True)
class Job:
    name: str
    sphere: Sphere
    placement: Placement
    outputs: Outputs
    folder: Path  # where relative paths start

    @classmethod
    def from_values(cls, sphere_type: type[Sphere], values: dict[str, Any], folder: Path) -> "Job":
        def taken(declared: type[Declared]) -> dict[str, Any]:
            return {key: value for key, value in values.items() if key in declared.settings()}

        outputs, settings = Outputs(**taken(Outputs)), taken(sphere_type)
        for key, declared in sphere_type.settings().items():
            if declared.is_path and declared.checked(settings.get(key, "")):
                settings[key] = str(_located(folder, settings[key]))
        name = values.get("name", Path(outputs.output or outputs.sculpt_map).stem)
        return cls(name, sphere_type(**settings), Placement(**taken(Placement)), outputs, folder)

    def path(self, key: str) -> Path | None:
        text = getattr(self.outputs, key)
        return _located(self.folder, text) if text else None

    def __post_init__(self) -> None:
        if not (self.outputs.output or self.outputs.sculpt_map):
            raise SphereError("give an output file")
        if not self.name.strip():
            raise SphereError("name must not be empty")
        if output := self.path("output"):
            format_of(output)
            check_writable(output)
        if path := self.path("sculpt_map"):
            sculpt.check_path(path)
        for key, declared in self.sphere.settings().items():
            if declared.is_path and (text := getattr(self.sphere, key)):
                check_readable(key, Path(text))


def _located(folder: Path, text: str) -> Path:
    """In batch there is no .blend file, so Blender's `//` means the folder too."""
    return folder / Path(text.removeprefix("//")).expanduser()
