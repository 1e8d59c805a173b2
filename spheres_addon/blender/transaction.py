"""Work that leaves no data-block behind when it fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import bpy
from bpy.types import ID

Block = TypeVar("Block", bound=ID)


class Made:
    """Notes each new data-block that is passed through it."""

    def __init__(self) -> None:
        self.blocks: list[ID] = []

    def __call__(self, block: Block) -> Block:
        self.blocks.append(block)
        return block


@contextmanager
def all_or_nothing() -> Iterator[Made]:
    made = Made()
    try:
        yield made
    except BaseException:
        bpy.data.batch_remove(made.blocks)
        raise
