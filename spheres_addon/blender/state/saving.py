"""A sphere's settings follow when Blender moves, finds, renames or copies its files and images."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Object

from ...errors import SphereError
from ...form.declaration import as_json
from ..images import painted
from ..linked_files import moved_paths
from ..nodes import ownership
from . import old_files, stored
from .assembly import Assembly, Relatives
from .own_materials import first_materials


def adopt(root: Object) -> None:
    """Bring a sphere up to date that came from another file, or whose files or images have other names."""
    old_files.migrate([root])
    if not root.library:
        _rename(root, painted.renamed_images(root, stored.as_built(root)) | moved_paths(root))


def _rename(root: Object, names: Mapping[str, str]) -> None:
    if not names:
        return
    stored.amend(
        root,
        lambda sphere: sphere.changed(
            {key: names[text] for key, text in sphere.paths().items() if text in names}
        ),
    )
    stored.link_files(root)
    for material in first_materials(Assembly.of(root)).values():
        if ownership.has_recipe(material) and not material.library:
            for old, new in names.items():
                material[ownership.RECIPE] = material[ownership.RECIPE].replace(as_json(old), as_json(new))


def separate_paint(root: Object, relatives: Relatives) -> None:
    """Give a duplicate its own copies of the images that it names, so that paint on one changes no other."""
    images, built = set(painted.named_images(stored.as_built(root)).values()), stored.record_of(root).built
    if not images or Assembly.of(root, relatives).linked_duplicates(relatives):
        return
    if any(
        each.session_uid < root.session_uid and stored.record_of(each).built == built
        for each in bpy.data.objects
    ):
        painted.keep(stored.as_built(root))  # A copy would lack the paint that is only in memory.
        _rename(root, {each.name: _copy_of(each).name for each in images if not each.library})


def _copy_of(image: Any) -> Any:
    copy = image.copy()
    copy.use_fake_user = False
    return copy


def _spheres() -> list[Object]:
    return [obj for obj in bpy.data.objects if not obj.library and stored.record_of(obj).built]


@persistent
def _before_saving(*arguments: object) -> None:
    for root in _spheres():
        with suppress(SphereError):
            adopt(root)
            painted.keep(stored.as_accepted(root))
            stored.link_files(root)


@persistent
def _adopt_all(*arguments: object) -> None:
    for root in _spheres():
        with suppress(SphereError):
            adopt(root)


_handlers: Any = bpy.app.handlers
HANDLERS = (
    (_handlers.save_pre, _before_saving),
    (_handlers.save_post, _adopt_all),
    (_handlers.load_post, _adopt_all),
)
