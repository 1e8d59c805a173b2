"""A TopoJSON document is restated as the GeoJSON that it stands for."""

from typing import Any

import numpy as np

_NESTING = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


def as_geojson(topology: dict, kinds: tuple[str, ...]) -> tuple[dict, str]:
    """Return the object with the most geometries of these kinds as a FeatureCollection, and its name."""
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
        return kind and {
            "type": kind,
            "coordinates": (np.array(item["coordinates"])[..., :2] * scale + shift).tolist(),
        }

    def members(item: Any) -> list[dict]:
        return item["geometries"] if item.get("type") == "GeometryCollection" else [item]

    objects = topology["objects"]
    name = max(objects, key=lambda key: sum(each.get("type") in kinds for each in members(objects[key])))
    features = [each | {"type": "Feature", "geometry": restated(each)} for each in members(objects[name])]
    return {"type": "FeatureCollection", "features": features}, name
