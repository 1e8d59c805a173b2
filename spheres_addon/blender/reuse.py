"""Materials and node groups that are made once for each recipe, and are left alone once edited by hand."""

import zlib
from collections.abc import Iterable
from typing import Any

import bpy

_RECIPE, _DIGEST = "spheres_recipe", "spheres_digest"
_NODE_OPTIONS = "operation", "interpolation", "extension", "projection", "space", "invert", "mute"


def _tree(block: Any) -> Any:
    return getattr(block, "node_tree", block)


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    return value[:] if hasattr(value, "__len__") else value


def _digest(block: Any) -> str:
    parts: list[Any] = []
    for node in _tree(block).nodes if _tree(block) else ():
        parts += [node.name, *(_plain(getattr(node, name, None)) for name in ("image", *_NODE_OPTIONS))]
        parts += [
            _plain(getattr(socket, "default_value", None)) for socket in node.inputs if not socket.is_linked
        ]
    for link in _tree(block).links if _tree(block) else ():
        parts += [
            link.from_node.name,
            link.from_socket.identifier,
            link.to_node.name,
            link.to_socket.identifier,
        ]
    return str(zlib.crc32(repr(parts).encode()))


def is_ours(block: Any) -> bool:
    return block is not None and _RECIPE in block


def is_untouched(block: Any) -> bool:
    return is_ours(block) and not block.library and block.get(_DIGEST) == _digest(block)


def made_from(block: Any, recipe: str) -> bool:
    return is_ours(block) and block[_RECIPE] == recipe


def find(blocks: Iterable[Any], recipe: str) -> Any:
    return next((block for block in blocks if made_from(block, recipe) and is_untouched(block)), None)


def remember(block: Any, recipe: str) -> None:
    block[_RECIPE], block[_DIGEST] = recipe, _digest(block)


def release(block: Any) -> None:
    """For a block that was just replaced. Ours goes, with its images; someone's own work is kept."""
    if block is None or block.users:
        return
    if not is_untouched(block):
        block.use_fake_user = True
        return
    images = {node.image for node in _tree(block).nodes if getattr(node, "image", None)}
    bpy.data.batch_remove([block])
    bpy.data.batch_remove(
        [
            image
            for image in images
            if not image.users and not image.is_dirty and (not image.packed_file or not image.filepath)
        ]
    )
