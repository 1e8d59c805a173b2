"""A plain material becomes glTF's metallic-roughness material."""

from pathlib import Path

from .gltf_document import Document, Json
from .model import Material

_REPEAT, _CLAMP = 10497, 33071
_FILTERS = {"magFilter": 9729, "minFilter": 9987}  # linear, with mipmaps


def add_material(document: Document, material: Material) -> int:
    def texture(picture: Path) -> Json:
        return {"index": _add_texture(document, picture, wraps=material.wraps)}

    pictures = material.pictures
    color = (1, 1, 1) if pictures.color or material.takes_mesh_colors else material.color
    pbr: Json = {
        "baseColorFactor": [*(min(each, 1) for each in color), material.opacity],
        "metallicFactor": int(material.is_metal),
        "roughnessFactor": 1 if pictures.roughness else material.roughness,
    }
    result: Json = {"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": material.is_two_sided}
    if pictures.color:
        pbr["baseColorTexture"] = texture(pictures.color)
    if pictures.roughness:
        pbr["metallicRoughnessTexture"] = texture(pictures.roughness)
    if pictures.normal:
        result["normalTexture"] = texture(pictures.normal)
    if pictures.emission:
        result["emissiveTexture"] = texture(pictures.emission)
        result["emissiveFactor"] = [min(material.emission_strength, 1)] * 3
    if material.has_alpha or material.opacity < 1:
        result["alphaMode"] = "BLEND"
    for name, values in _extensions(material).items():
        document.add_once("extensionsUsed", name)
        result.setdefault("extensions", {})[name] = values
    return document.add("materials", result)


def _extensions(material: Material) -> dict[str, Json]:
    if material.is_unlit:
        return {"KHR_materials_unlit": {}}
    found: dict[str, Json] = {}
    if material.specular < 0.5:
        found["KHR_materials_specular"] = {"specularFactor": 2 * material.specular}
    if material.pictures.emission and material.emission_strength > 1:
        found["KHR_materials_emissive_strength"] = {"emissiveStrength": material.emission_strength}
    return found


def _add_texture(document: Document, picture: Path, *, wraps: bool) -> int:
    sampler = document.add_once(
        "samplers", _FILTERS | {"wrapS": _REPEAT if wraps else _CLAMP, "wrapT": _CLAMP}
    )
    source: Json = {"source": document.add_picture(picture)}
    if picture.suffix == ".webp":
        source = {"extensions": {"EXT_texture_webp": source}}
        document.add_once("extensionsUsed", "EXT_texture_webp")
        document.add_once("extensionsRequired", "EXT_texture_webp")
    return document.add("textures", {"sampler": sampler, **source})
