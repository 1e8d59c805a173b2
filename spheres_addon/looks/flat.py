"""The flat look is a plain lit colour."""

from dataclasses import dataclass

from .look import Look


@dataclass(frozen=True, kw_only=True)
class FlatLook(Look):
    kind = "FLAT"
