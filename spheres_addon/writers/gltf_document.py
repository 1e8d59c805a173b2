"""A glTF document is JSON with one buffer. This module fills both, and saves them as a GLB or as text."""

import json
import shutil
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

import numpy as np

from ..errors import SphereError
from ..mesh.arrays import Array

Json = dict[str, Any]
VERTICES, INDICES = 34962, 34963  # what a view of the buffer is for

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".webp": "image/webp"}
_GLB_LIMIT = 1 << 32  # bytes


class Document:
    def __init__(self) -> None:
        self.lists: defaultdict[str, list[Any]] = defaultdict(list)
        self._blocks: list[memoryview | bytes] = []
        self._size = 0
        self._pictures: list[Path] = []

    @classmethod
    def with_materials_of(cls, path: Path) -> Self:
        """Return a document that starts with the materials of a .gltf file, which keep their indices."""
        document, source = cls(), json.loads(path.read_bytes())
        for name in "materials", "textures", "samplers", "extensionsUsed", "extensionsRequired":
            document.lists[name] = source.get(name, [])
        for image in source.get("images", ()):
            document.add_picture(path.parent / unquote(image["uri"]))
        return document

    def add(self, kind: str, item: Any) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def add_once(self, kind: str, item: Any) -> int:
        return self.lists[kind].index(item) if item in self.lists[kind] else self.add(kind, item)

    def add_picture(self, file: Path) -> int:
        self._pictures.append(file)
        return self.add("images", {"name": file.stem, "mimeType": _MEDIA_TYPES[file.suffix]})

    def add_accessor(self, values: Array, target: int, *, with_bounds: bool = False) -> int:
        rows = np.ascontiguousarray(values).reshape(len(values), -1)
        accessor = {
            "bufferView": self._add_view(rows.data.cast("B"), target=target),
            "componentType": _COMPONENTS[rows.dtype.name],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        if target == VERTICES and rows.dtype.kind == "u":
            accessor["normalized"] = True
        if with_bounds:
            accessor["min"] = [float(each.min()) for each in rows.T]
            accessor["max"] = [float(each.max()) for each in rows.T]
        return self.add("accessors", accessor)

    def _add_view(self, data: memoryview | bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": self._size, "byteLength": len(data), **more}
        self._blocks += [data, padding := bytes(-len(data) % 4)]
        self._size += len(data) + len(padding)
        return self.add("bufferViews", view)

    def save(self, path: Path) -> None:
        (self._save_binary if path.suffix == ".glb" else self._save_text)(path)

    def _save_binary(self, path: Path) -> None:
        for image, picture in zip(self.lists["images"], self._pictures, strict=True):
            image["bufferView"] = self._add_view(picture.read_bytes())
        text = self._text({}, separators=(",", ":"))
        text += b" " * (-len(text) % 4)
        if (size := 20 + len(text) + (self._size and 8 + self._size)) >= _GLB_LIMIT:
            raise SphereError(f"a GLB holds at most 4 GB, and this one needs {size / 1e9:.1f}: write .gltf")
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text)
            if self._size:
                file.writelines([struct.pack("<I4s", self._size, b"BIN"), *self._blocks])

    def _save_text(self, path: Path) -> None:
        for image, picture in zip(self.lists["images"], self._pictures, strict=True):
            shutil.copyfile(picture, path.with_name(picture.name))
            image["uri"] = quote(picture.name)
        buffer = path.with_suffix(".bin")
        if self._size:
            with buffer.open("wb") as file:
                file.writelines(self._blocks)
        path.write_bytes(self._text({"uri": quote(buffer.name)}, indent=1))

    def _text(self, buffer: Json, **style: Any) -> bytes:
        lists = self.lists | {"buffers": [{"byteLength": self._size, **buffer}] if self._size else []}
        top = {"asset": {"version": "2.0", "generator": "Spheres"}, "scene": 0}
        return json.dumps(top | {name: each for name, each in lists.items() if each}, **style).encode()
