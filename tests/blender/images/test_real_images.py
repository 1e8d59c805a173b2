"""Images as cameras and painting programs save them: with alpha, colour profiles and GPano tags."""

import bpy
import numpy as np
import pytest
from commands import glb_json, spheres, welded
from in_blender import add, arrays
from PIL import Image, ImageCms
from rendering import map_directions

from spheres_addon.cli.main import main
from spheres_addon.files.image_files import reads_crops
from spheres_addon.files.image_reading import read_image

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.every_version]
needs_tags = pytest.mark.skipif(not reads_crops(), reason="it reads no GPano")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_disc(inside, outside):
    """Save a map with a disc round 0°N 0°E."""
    pixels = np.where(map_directions(64)[..., :1] > 0.6, inside, outside)
    Image.fromarray(pixels.astype(np.uint8)).save("disc.png")


def other_profile():
    """Return a valid RGB profile that is not named sRGB."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace("sRGB".encode("utf-16-be"), "Wide".encode("utf-16-be"))


def photo_sphere(size, **tags):
    sizes = {"CroppedAreaImageWidth": 64, "CroppedAreaImageHeight": 32, "FullPanoWidth": 256}
    sizes |= {"FullPanoHeight": 128, "CroppedAreaLeft": 96, "CroppedAreaTop": 32}
    tags |= {f"{name}Pixels": value for name, value in sizes.items()}
    xmp = (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" '
        + " ".join(f'GPano:{name}="{value}"' for name, value in tags.items())
        + "/></rdf:RDF></x:xmpmeta>"
    )
    Image.new("RGB", size).save("photo.jpg", xmp=xmp.encode())


@pytest.mark.parametrize("source", ["jpg", "png", "tif"])
@pytest.mark.parametrize("target", ["jpg", "png", "tif"])
def test_convert_keeps_the_colour_profile(source, target):
    Image.new("RGB", (16, 8), (100, 170, 81)).save(f"in.{source}", icc_profile=(profile := other_profile()))
    assert main(["convert", f"in.{source}", f"out.{target}", "--to", "octahedral"]) == 0
    written = Image.open(f"out.{target}")
    assert written.info["icc_profile"] == profile
    assert np.abs(np.array(written)[2, 2] - (100.0, 170, 81)).max() < 3


def test_a_profile_that_is_lost_is_named(capfd):
    Image.new("RGB", (16, 8)).save("in.jpg", icc_profile=other_profile())
    assert main(["convert", "in.jpg", "out.exr", "--to", "octahedral"]) == 0
    assert ".exr cannot hold the colour profile" in capfd.readouterr().err
    bpy.ops.spheres.convert_image(image=bpy.data.images.load("in.jpg").name)
    assert "cannot hold the colour profile" in "".join(capfd.readouterr())


def test_alpha_is_premultiplied_in_an_exr_and_straight_in_a_png(tmp_path):
    Image.new("RGBA", (16, 8), (255, 255, 0, 51)).save("in.png")
    assert main(["convert", "in.png", "out.exr", "--to", "equirect"]) == 0
    assert np.allclose(read_image("", tmp_path / "out.exr").pixels, (0.2, 0.2, 0, 0.2), atol=1e-3)
    assert main(["convert", "out.exr", "back.png", "--to", "equirect"]) == 0
    assert np.abs(np.array(Image.open("back.png")) - (255.0, 255, 0, 51)).max() <= 1


@pytest.mark.parametrize("flags", ["--bake 32", "--image-layout equirect --uv-layout octahedral"])
def test_an_exported_map_has_no_dark_fringe(flags, tmp_path):
    save_disc((255, 255, 0, 255), (0, 0, 0, 0))
    assert spheres(f"octasphere --texture disc.png --alpha {flags}", "a.gltf") == 0
    names = [each["uri"] for each in glb_json(tmp_path / "a.gltf")["images"]]
    pixels = np.array(Image.open(next(name for name in names if "normal" not in name)))
    edge = pixels[(pixels[..., 3] > 5) & (pixels[..., 3] < 250)]
    assert len(edge)
    assert edge[:, :2].min() >= 253


@pytest.mark.parametrize("ground", [0, 255])
@pytest.mark.parametrize("zero", [0, 0.5, 1])
@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_a_clear_pixel_of_a_height_map_has_no_height(ground, zero, mode):
    save_disc((51, 51, 51, 255), (ground, ground, ground, 0))
    Image.open("disc.png").convert(mode).save("disc.png")
    points = arrays(add("icosphere", height_map="disc.png", height_zero=zero, relief=0.1).data).positions
    radii = np.linalg.norm(points, axis=1)
    assert np.allclose(radii[points[:, 0] < 0], 1, atol=1e-4)
    assert np.allclose(radii[points[:, 0] > 0.85 * radii], 1 + 0.1 * (0.2 - zero), atol=2e-3)


def test_a_logo_on_a_clear_ground_makes_a_thin_lamp(tmp_path):
    save_disc((0, 0, 0, 255), (0, 0, 0, 0))
    flags = "--radius 40 --thickness 0.8 --height-channel brightness --height-zero 1 --relief -0.055"
    assert spheres(f"icosphere --resolution 24 --height-map disc.png {flags}", "lamp.stl") == 0
    points = welded(tmp_path / "lamp.stl").vertices
    radii = np.linalg.norm(points, axis=1)
    assert radii[points[:, 0] < 0].max() == pytest.approx(40, abs=0.01)
    assert radii.max() == pytest.approx(42.2, abs=0.01)


def test_a_height_map_that_is_all_clear_says_so(capfd):
    save_disc((255, 255, 255, 0), (0, 0, 0, 0))
    assert spheres("icosphere --height-map disc.png", "a.stl") == 0
    assert "transparent everywhere" in capfd.readouterr().err


def test_a_16_bit_png_is_exported_in_8_bits(tmp_path):
    Image.fromarray(np.full((8, 16), 100 * 257, np.uint16)).save("deep.png")
    assert spheres("uv_sphere --texture deep.png", "a.gltf") == 0
    written = Image.open(glb_json(tmp_path / "a.gltf")["images"][0]["uri"])
    assert written.mode == "RGB"
    assert written.getpixel((4, 4)) == (100, 100, 100)


@needs_tags
@pytest.mark.parametrize(
    ("size", "tags", "warning", "lat_max"),
    [
        ((128, 64), {"ProjectionType": "equirectangular", "PosePitchDegrees": 0.1}, "", 45),
        ((64, 32), {"ProjectionType": "cylindrical"}, "is a cylindrical panorama", 90),
        ((64, 64), {}, "GPano tags are for 64 × 32", 90),
        ((64, 32), {"PosePitchDegrees": 12.5, "PoseRollDegrees": -3}, "pitch of 12.5° and a roll of -3°", 45),
    ],
)
def test_tags_that_cannot_be_followed_are_named(size, tags, warning, lat_max, capfd):
    photo_sphere(size, **tags)
    assert add("panorama", texture="photo.jpg").spheres.panorama.lat_max == lat_max
    printed = "".join(capfd.readouterr())
    assert warning in printed
    assert ("Warning" in printed) == bool(warning)


def test_a_texture_with_a_profile_that_has_no_primaries_warns(capfd):
    Image.new("RGB", (8, 4)).save("a.jpg", icc_profile=other_profile().replace(b"rXYZ", b"none"))
    add("icosphere", texture="a.jpg")
    assert "texture is shown as sRGB" in "".join(capfd.readouterr())
