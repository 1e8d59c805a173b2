"""A 3MF is a zip of XML for printers. Each mesh is an object of one colour, in millimetres and with Z up."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from ..mesh.triangulation import in_triangles
from ..projection.pixels import encoded
from . import digits
from .model import Model, Node
from .vertices import facing_out, placed

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_MODEL = "3D/3dmodel.model"
_PACKAGE = {
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    "</Types>",
    "_rels/.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Target="/{_MODEL}" Id="model" '
    'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
}
_MOST_BYTES_FOR_CORNER = 60


def write(model: Model, path: Path) -> None:
    # Older slicers cannot read a zip's 64-bit sizes, so only a file that may need them has them.
    is_huge = sum(len(each.corner_verts) for _, each, _ in model.meshes()) * _MOST_BYTES_FOR_CORNER >= 1 << 31
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _PACKAGE.items():
            with archive.open(name, "w") as file:  # This way it has no date, and equal jobs give equal files.
                file.write((_DECLARATION + text).encode())
        with archive.open(_MODEL, "w", force_zip64=is_huge) as file:
            for piece in _document(model):
                file.write(piece.encode() if isinstance(piece, str) else piece)


def _document(model: Model) -> Iterator[str | bytes]:
    meshes = list(model.meshes())
    yield f'{_DECLARATION}<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">\n'
    yield '<metadata name="Application">Spheres</metadata>\n<resources>\n<basematerials id="1">\n'
    yield from (f'<base name={_quoted(node.name)} displaycolor="#{_color(node)}"/>\n' for node, *_ in meshes)
    yield "</basematerials>\n"
    for index, (node, surface, matrix) in enumerate(meshes):
        yield f'<object id="{index + 2}" name={_quoted(node.name)} type="model" pid="1" pindex="{index}">\n'
        yield "<mesh>\n<vertices>\n"
        yield from digits.lines(b'<vertex x="{}" y="{}" z="{}"/>\n', placed(surface.positions, matrix))
        yield "</vertices>\n<triangles>\n"
        triangles = facing_out(in_triangles(surface, surface.corner_verts), matrix)
        yield from digits.lines(b'<triangle v1="{}" v2="{}" v3="{}"/>\n', triangles)
        yield "</triangles>\n</mesh>\n</object>\n"
    yield "</resources>\n<build>\n"
    yield from (f'<item objectid="{index + 2}"/>\n' for index in range(len(meshes)))
    yield "</build>\n</model>\n"


def _quoted(name: str) -> str:
    """Return an attribute's value. XML cannot hold most control characters in any form."""
    return quoteattr(re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", name))


def _color(node: Node) -> str:
    color = next((each.color for each in node.materials if each), (0.8, 0.8, 0.8))
    return encoded(np.array(color, float), np.uint8, is_srgb=True).tobytes().hex().upper()
