"""A data-block stands for each of a sphere's files, so that Blender's own commands move, find and pack it.

That is the file's image, if it has one. Else it is a volume, which Blender packs whatever it holds, and reads
only for an object that shows it.
"""

import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import bpy

from ..files.image_sets import FACE, UDIM
from ..files.paths import as_text
from .paths import portable_path, resolved
from .versions import is_marked

_LINKS, _STAND_IN = "_spheres_files", "_spheres_stand_in"


def _blocks() -> Iterator[Any]:
    volumes = (each for each in bpy.data.volumes if is_marked(each, _STAND_IN))
    return (each for each in (*bpy.data.images, *volumes) if each.filepath and not each.library)


def readable(path: str) -> Path:
    """Return the file for a path. If the .blend file holds it, that is a temporary copy."""
    file = resolved(path)
    held = {resolved(each.filepath): each.packed_file for each in _blocks() if each.packed_file}
    # Its neighbours come with it, since it may be one of a set.
    packed = {each.name: data for each, data in held.items() if each.parent == file.parent}
    is_held = file.name in packed or (packed and FACE in file.name)
    if not is_held or UDIM in file.name:  # A packed image gives its tiles itself.
        return file
    facts = [(name, data.size, data.as_pointer()) for name, data in packed.items()]
    folder = Path(
        bpy.app.tempdir, f"copy-of-packed-files-{zlib.crc32(ascii((file.parent, facts)).encode()):08x}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in packed.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(data.data)
    return folder / file.name


def link(root: Any, files: Mapping[str, list[Path]]) -> set[Any]:
    """Point from the root to a data-block for each file of each path. Return the images that it lets go."""
    if not (files or _LINKS in root):
        return set()
    before = {block for each in root.get(_LINKS, ()) for block in each["blocks"]}
    known = {resolved(block.filepath): block for block in reversed(list(_blocks()))}
    links = [_link_for(path, found, known) for path, found in files.items()]
    root.pop(_LINKS, None)
    if links:
        root[_LINKS] = links
    images = {each for each in before if isinstance(each, bpy.types.Image) and not each.users}
    _remove_idle_stand_ins()
    return images


def _link_for(path: str, files: list[Path], known: dict[Path, Any]) -> dict[str, Any]:
    wanted = [resolved(path)] if UDIM in path and resolved(path) in known else files
    blocks = [known.get(file) or known.setdefault(file, _stand_in(path, file)) for file in wanted]
    # With `seen`, a path that only changes its form is noticed too.
    return {"path": path, "seen": blocks[0].filepath, "blocks": blocks}


def _remove_idle_stand_ins() -> None:
    """A packed one may be the only copy, so it stays until the file is closed."""
    idle = (each for each in bpy.data.volumes if not (each.users or each.packed_file))
    if unused := [each for each in idle if is_marked(each, _STAND_IN)]:
        bpy.data.batch_remove(unused)


def _stand_in(path: str, file: Path) -> Any:
    volume = bpy.data.volumes.new(as_text(file.name))
    volume.filepath = path if file == resolved(path) else _beside(path, file.name)
    if not bpy.data.filepath:  # There is no folder yet for a path to start from.
        volume.filepath = str(file)
    volume[_STAND_IN] = True
    return volume


def _beside(path: str, name: str) -> str:
    """Return the path of another file in its folder."""
    return portable_path(path).removesuffix(bpy.path.basename(portable_path(path))) + name


def moved_paths(root: Any) -> dict[str, str]:
    """Return the new form of each path whose data-block has been given another."""
    found = {}
    for each in () if root.library else root.get(_LINKS, ()):
        block, path = each["blocks"][0], each["path"]
        if block is None or not block.filepath:
            continue
        is_set = len(each["blocks"]) > 1 or FACE in path or UDIM in path
        new = _beside(block.filepath, bpy.path.basename(path)) if is_set else portable_path(block.filepath)
        if new != path and (block.filepath != each["seen"] or resolved(new) != resolved(path)):
            found[path] = new
    return found
