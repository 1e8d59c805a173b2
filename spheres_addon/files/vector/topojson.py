"""A TopoJSON document is restated as the GeoJSON that it stands for."""

from typing import Any

import numpy as np

_NESTING = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


def _members(item: Any) -> list[dict]:
    return item["geometries"] if item.get("type") == "GeometryCollection" else [item]


def object_names(topology: dict, kinds: tuple[str, ...]) -> list[str]:
    """Return the objects' names. The first has the most geometries of these kinds."""
    objects = topology["objects"]
    return sorted(objects, key=lambda key: -sum(each.get("type") in kinds for each in _members(objects[key])))


def as_geojson(topology: dict, name: str) -> dict:
    """Return an object as a FeatureCollection."""
    transform = topology.get("transform") or {}
    scale, shift = transform.get("scale", (1, 1)), transform.get("translate", (0, 0))
    arcs = [np.array([each[:2] for each in arc], float) for arc in topology["arcs"]]
    places = [((np.cumsum(arc, axis=0) if transform else arc) * scale + shift).tolist() for arc in arcs]

    def joined(indices: list, depth: int) -> list:
        if depth:
            return [joined(each, depth - 1) for each in indices]
        line: list = []
        for index in indices:  # A negative index is an arc backwards. Each starts where the last one ended.
            line[-1:] = places[index] if index >= 0 else places[~index][::-1]
        return line

    def restated(item: dict) -> dict | None:
        if (kind := item.get("type")) == "GeometryCollection":
            return {"type": kind, "geometries": list(map(restated, item["geometries"]))}
        if kind in _NESTING:
            return {"type": kind, "coordinates": joined(item["arcs"], _NESTING[kind])}
        if not (kind and item["coordinates"]):
            return None
        return {
            "type": kind,
            "coordinates": (np.array(item["coordinates"])[..., :2] * scale + shift).tolist(),
        }

    members = _members(topology["objects"][name])
    features = [each | {"type": "Feature", "geometry": restated(each)} for each in members]
    return {"type": "FeatureCollection", "features": features}
