"""One sphere to write, checked without Blender."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import SphereError
from ..files import check_writable
from ..model.placement import Placement
from ..model.sphere import Sphere
from .formats import format_of


@dataclass(frozen=True)
class Job:
    name: str
    sphere: Sphere
    placement: Placement
    output: Path

    def __post_init__(self) -> None:
        format_of(self.output)
        if not self.name.strip():
            raise SphereError("name must not be empty")
        check_writable(self.output)
