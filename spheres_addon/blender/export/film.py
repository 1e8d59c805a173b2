"""A film is a preview at each frame, which Blender's sequencer joins into an MP4."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...errors import NotInstalled, warnings_to
from ...files.writing import replacing
from ...form.dials import DATA_STEP
from ...outputs.films import FRAME_RATE, frame_count, steps_by_frame
from ...outputs.previews import Preview
from ...progress import advance
from ...quiet import silenced
from ..images.inputs import inputs_for
from ..state import stored
from ..state.scene.true_colors import show_true_colors
from .preview import studio


def key_film(root: Object, seconds: float) -> None:
    """Key the sphere at every frame: its step in time, or else its turn."""
    sphere, frames, start = stored.as_built(root), frame_count(seconds), root.matrix_basis.copy()
    with warnings_to(lambda message: None):  # Building it has warned.
        timeline = inputs_for(sphere).timeline if sphere.traits.has_steps else None
    if timeline:
        for frame, step in reversed(list(enumerate(steps_by_frame(timeline, frames).tolist(), 1))):
            root[DATA_STEP.name] = step
            root.keyframe_insert(f'["{DATA_STEP.name}"]', frame=frame)
        return
    for frame in range(frames, 0, -1):
        turned = start @ Matrix.Rotation(2 * np.pi * (frame - 1) / frames, 4, "Z")
        root.rotation_euler = turned.to_euler("XYZ", root.rotation_euler)
        root.keyframe_insert("rotation_euler", frame=frame)


def render_film(root: Object, files: list[Path], preview: Preview, seconds: float) -> None:
    is_movie, frames = files[0].suffix.lower() == ".mp4", frame_count(seconds)
    if is_movie and not bpy.app.build_options.codec_ffmpeg:
        raise NotInstalled("this Blender writes no MP4: give film a path with {frame} that ends in .png")
    width, height = (each + each % 2 * is_movie for each in preview.preview_size)  # H.264 needs even sides.
    key_film(root, seconds)
    with tempfile.TemporaryDirectory() as folder:
        pictures = [Path(folder, f"{each}.png") for each in range(frames)]
        with studio(root, preview, (width, height), is_film=True) as render:
            for index, picture in enumerate(pictures):
                advance(f"rendering {frames:,} frames", index / frames)
                render(picture, index + 1)
        advance(f"rendering {frames:,} frames", 1)
        results = [_movie_of(pictures, width, height)] if is_movie else pictures
        for result, path in zip(results, files, strict=True):
            with replacing(path) as draft:
                shutil.copyfile(result, draft)


def _movie_of(pictures: list[Path], width: int, height: int) -> Path:
    scene: Any = bpy.data.scenes.new("Film")
    try:
        editor, render = scene.sequence_editor_create(), scene.render
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences  # from Blender 4.4
        strip = strips.new_image("Film", str(pictures[0]), 1, 1)
        for picture in pictures[1:]:
            strip.elements.append(picture.name)
        show_true_colors(scene)
        scene.frame_end, render.fps, render.dither_intensity = len(pictures), FRAME_RATE, 0
        render.resolution_x, render.resolution_y = width, height
        if hasattr(render.image_settings, "media_type"):  # from Blender 5.0
            render.image_settings.media_type = "VIDEO"
        render.image_settings.file_format, render.filepath = "FFMPEG", str(pictures[0].with_name("film.mp4"))
        render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
        render.ffmpeg.constant_rate_factor = "PERC_LOSSLESS"
        with silenced():
            bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.data.scenes.remove(scene)
    return pictures[0].with_name("film.mp4")
