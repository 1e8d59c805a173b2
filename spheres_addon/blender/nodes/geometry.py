"""A geometry graph adds the steps that Geometry Nodes trees share. It hides what differs between versions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from ...mesh.arrays import Floats
from .graph import Graph, Sockets, Value

_SOCKET_TYPES = {"VALUE": "FLOAT"}
_DATA_TYPES = {"VALUE": "FLOAT", "VECTOR": "FLOAT_VECTOR", "RGBA": "FLOAT_COLOR"}


def _type_of(value: Value, names: dict[str, str]) -> str:
    return names.get(value.socket.type, value.socket.type)


class GeometryGraph(Graph):
    def position(self) -> Value:
        return self.value("GeometryNodeInputPosition")

    def index(self) -> Value:
        return self.value("GeometryNodeInputIndex")

    def named(self, name: str, data_type: str = "FLOAT") -> Value:
        return self.value("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=data_type)

    def moved(self, geometry: Value, position: Value, selection: Value | None = None) -> Value:
        return self.value(
            "GeometryNodeSetPosition", {0: geometry, "Selection": selection, "Position": position}
        )

    def resized(self, geometry: Value, scale: Any) -> Value:
        return self.value("GeometryNodeTransform", {0: geometry, "Scale": scale})

    def transformed(self, geometry: Value, matrix: Floats) -> Value:
        """Apply any affine matrix, as a rotation and then a scale, a rotation and a move."""
        after, scale, before = np.linalg.svd(matrix[:3, :3])
        # Each of the two may be a rotation with a mirror, which passes to the scale.
        signs = np.sign(np.linalg.det(before)), np.sign(np.linalg.det(after))
        first, second = (
            Matrix((each * sign).tolist()).to_euler()
            for each, sign in zip((before, after), signs, strict=True)
        )
        inputs: Sockets = {
            0: self.value("GeometryNodeTransform", {0: geometry, "Rotation": first}),
            "Scale": (scale * signs[0] * signs[1]).tolist(),
            "Rotation": second,
            "Translation": matrix[:3, 3].tolist(),
        }
        return self.value("GeometryNodeTransform", inputs)

    def welded(self, geometry: Value, distance: Any, selection: Value | None = None) -> Value:
        return self.value(
            "GeometryNodeMergeByDistance", {0: geometry, "Selection": selection, "Distance": distance}
        )

    def smooth(self, mesh: Value) -> Value:
        return self.value("GeometryNodeSetShadeSmooth", {0: mesh})

    def points(self, count: Any, position: Value | None = None) -> Value:
        return self.value("GeometryNodePoints", {"Count": count, "Position": position})

    def copies(self, geometry: Value, points: Value, rotation: Value | None = None) -> Value:
        """Return one real copy of the geometry at each point, in the points' order."""
        inputs: Sockets = {"Points": points, "Instance": geometry, "Rotation": rotation}
        return self.value(
            "GeometryNodeRealizeInstances", {0: self.value("GeometryNodeInstanceOnPoints", inputs)}
        )

    def stored(
        self,
        geometry: Value,
        name: str,
        data_type: str,
        domain: str,
        value: Any,
        selection: Value | None = None,
    ) -> Value:
        inputs: Sockets = {0: geometry, "Selection": selection, "Name": name, "Value": value}
        return self.value("GeometryNodeStoreNamedAttribute", inputs, data_type=data_type, domain=domain)

    def captured(self, geometry: Value, domain: str, name: str, field: Value) -> tuple[Value, Value]:
        """Return the geometry, and the field as it is there. Later steps read it without working it out."""
        node = self.node("GeometryNodeCaptureAttribute", {0: geometry}, domain=domain)
        node.capture_items.new(_type_of(field, _SOCKET_TYPES), name)
        self.connect(node, {name: field})
        return Value(self, node.outputs[0]), Value(self, node.outputs[name])

    def on_domain(self, domain: str, field: Value) -> Value:
        """Return the field as it is on a domain. Another domain gets the mean of its neighbours there."""
        data_type = _type_of(field, _DATA_TYPES)
        return self.value("GeometryNodeFieldOnDomain", {0: field}, domain=domain, data_type=data_type)

    def at_index(self, domain: str, field: Value, index: Value) -> Value:
        inputs: Sockets = {"Value": field, "Index": index}
        return self.value(
            "GeometryNodeFieldAtIndex", inputs, domain=domain, data_type=_type_of(field, _DATA_TYPES)
        )

    def position_in(self, points: Value, index: Value) -> Value:
        inputs: Sockets = {0: points, "Value": self.position(), "Index": index}
        return self.value("GeometryNodeSampleIndex", inputs, data_type="FLOAT_VECTOR")

    def neighbour(self, point_field: Value, offset: int) -> Value:
        """Return, for a corner, the field at the vertex that is `offset` corners further round its face."""
        corner = self.value("GeometryNodeOffsetCornerInFace", {"Offset": offset})
        return self.at_index("POINT", point_field, self.value("GeometryNodeVertexOfCorner", {0: corner}))

    def statistic(
        self, geometry: Value, domain: str, field: Value, selection: Value | None, name: str
    ) -> Value:
        inputs: Sockets = {0: geometry, "Selection": selection, "Attribute": field}
        return self.value("GeometryNodeAttributeStatistic", inputs, name, domain=domain)

    def either(self, condition: Value, if_true: Value, if_false: Any) -> Value:
        """Return one of two values. Of two geometries, only the chosen one is worked out."""
        inputs: Sockets = {"Switch": condition, "True": if_true, "False": if_false}
        return self.value("GeometryNodeSwitch", inputs, input_type=_type_of(if_true, _SOCKET_TYPES))

    def table(self, socket_type: str, index: Value, rows: Sequence[Any]) -> Value:
        node = self.node("GeometryNodeIndexSwitch", data_type=socket_type, hide=True)
        while len(node.index_switch_items) < len(rows):
            node.index_switch_items.new()
        self.connect(node, dict(enumerate([index, *rows])))
        return Value(self, node.outputs[0])
