"""The libraries that read grids are an optional extra, and are imported on first use."""

from importlib import import_module
from typing import Any

from ...errors import SphereError


def library(what: str, module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise SphereError(
            f"{what} needs {module.split('.')[0]}: install this package with its extra, [gis], "
            "or the extension that build_extension.py --with-gis makes"
        ) from None
