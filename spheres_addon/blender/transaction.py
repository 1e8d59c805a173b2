"""Work that fails inside a transaction leaves no data-block behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import bpy
from bpy.types import ID, NodeTree

Block = TypeVar("Block", bound=ID)


class NewBlocks:
    """This records the data-blocks that one piece of work has created."""

    def __init__(self) -> None:
        self.blocks: list[ID] = []
        self.groups: dict[object, NodeTree] = {}  # that it has found or made, since finding one takes time

    def add(self, block: Block) -> Block:
        self.blocks.append(block)
        return block


@contextmanager
def all_or_nothing() -> Iterator[NewBlocks]:
    new_blocks = NewBlocks()
    try:
        yield new_blocks
    except BaseException:
        bpy.data.batch_remove(new_blocks.blocks)
        raise
