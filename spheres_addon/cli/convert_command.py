"""`spheres convert` converts an image from one projection into another."""

from pathlib import Path

from ..errors import SphereError
from ..files.image_files import IMAGE_FORMATS
from ..files.image_sets import files_of
from ..files.paths import check_readable, identity, resolve_path
from ..files.writing import check_writable
from ..outputs.image_conversion import Conversion, outputs_of
from .flags import Parser, add_setting

_FLAGS = {"source": "--from", "target": "--to"}


def parse_conversion(arguments: list[str]) -> tuple[Path, Path, Conversion]:
    parser = Parser(
        "spheres convert PICTURE OUTPUT --from PROJECTION --to PROJECTION",
        "Converts a picture between projections. For six cube faces, write {face} in the path.",
    )
    parser.add_argument("picture")
    parser.add_argument("output", help="Ending in " + ", ".join(IMAGE_FORMATS))
    group = parser.add_argument_group("Conversion")
    for name, each in Conversion.settings().items():
        add_setting(group, each, _FLAGS.get(name))
    values = parser.parse(arguments)
    image, output = (resolve_path(values.pop(key), Path.cwd()) for key in ("picture", "output"))
    if "target" not in values:
        raise SphereError("--to is missing: name the projection to write")
    conversion = Conversion(**values)
    sources = files_of("picture", image, as_faces=conversion.source == "CUBE_FACES")
    for file in sources:
        check_readable("picture", file)
    for file in outputs_of(output, conversion):
        if identity(file) in map(identity, sources):
            raise SphereError(f"{str(file)!r} is both the picture and the output")
        check_writable(file)
    return image, output, conversion
