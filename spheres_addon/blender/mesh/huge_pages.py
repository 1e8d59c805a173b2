"""On Linux, this module asks for huge pages under a large array that Blender has just allocated.

The first write to each 4 KB page is a page fault, and the faults cost several times as much as the copy.
NumPy gives the same advice for its own arrays. Advice changes no data, so a refusal is harmless.
"""

import ctypes
import mmap
from typing import Any

_MIN_BYTES = 1 << 22  # as in NumPy
_MADV_HUGEPAGE = getattr(mmap, "MADV_HUGEPAGE", None)


def advise_huge_pages(elements: Any, size: int) -> None:
    """Ask for huge pages under the `size` bytes of an attribute's `data`, before they are written."""
    if _MADV_HUGEPAGE is None or size < _MIN_BYTES:
        return
    address = elements[0].as_pointer()
    padding = -address % mmap.PAGESIZE
    whole_pages = (size - padding) // mmap.PAGESIZE * mmap.PAGESIZE
    libc = ctypes.CDLL(None)
    libc.madvise(ctypes.c_void_p(address + padding), ctypes.c_size_t(whole_pages), _MADV_HUGEPAGE)
