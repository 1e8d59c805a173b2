"""Shader and geometry node trees are written as arithmetic."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import NodeSocket, NodeTree

from ...looks.ramps import Stops
from ...looks.space import Rows
from ...mesh.arrays import Floats
from .. import working_space
from ..transaction import NewBlocks
from .layout import arrange_nodes

# These are values for a node's inputs, by each one's index or name.
Sockets = dict[int | str, Any]
ufunc: Any = np  # NumPy's functions take a Value, which its type stubs do not know
# This gives the Math node's operation for each of NumPy's functions.
_OPERATIONS = {
    **{name: name.upper() for name in ("add", "subtract", "multiply", "divide", "minimum", "maximum")},
    **{name: name.upper() for name in ("sqrt", "floor", "sign", "arctan2", "power")},
    **{"sin": "SINE", "cos": "COSINE", "tan": "TANGENT", "exp": "EXPONENT", "rint": "ROUND"},
    **{"remainder": "FLOORED_MODULO", "arcsin": "ARCSINE", "arccos": "ARCCOSINE"},
}


class Value:
    """A value wraps an output socket. It has NumPy's arithmetic, so one formula serves arrays and nodes.

    The left operand decides whether the result is a vector.
    """

    def __init__(self, graph: "Graph", socket: NodeSocket) -> None:
        self.graph, self.socket = graph, socket

    def _apply(self, operation: str, *operands: Any) -> "Value":
        if self.socket.type in ("VALUE", "INT", "BOOLEAN"):
            return self.graph.math(operation, *operands)
        vectors = ((each,) * 3 if isinstance(each, int | float) else each for each in operands)
        return self.graph.vector(operation, *vectors)

    def __add__(self, other: Any) -> "Value":
        return self if other == 0 else self._apply("ADD", self, other)

    def __sub__(self, other: Any) -> "Value":
        return self if other == 0 else self._apply("SUBTRACT", self, other)

    def __mul__(self, other: Any) -> "Value":
        return self if other == 1 else self._apply("MULTIPLY", self, other)

    def __truediv__(self, other: Any) -> "Value":
        return self if other == 1 else self._apply("DIVIDE", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: float) -> "Value":
        return self._apply("SUBTRACT", other, self)

    def __rtruediv__(self, other: float) -> "Value":
        return self._apply("DIVIDE", other, self)

    def __neg__(self) -> "Value":
        return self * -1

    def __gt__(self, other: Any) -> "Value":
        return self.graph.math("GREATER_THAN", self, other)

    def __lt__(self, other: Any) -> "Value":
        return self.graph.math("LESS_THAN", self, other)

    def __abs__(self) -> "Value":
        return self._apply("ABSOLUTE", self)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any) -> "Value":
        if function is np.log:
            return self.graph.math("LOGARITHM", self, np.e)
        return self._apply(_OPERATIONS[function.__name__], *operands)


class Graph:
    def __init__(self, tree: NodeTree, new_blocks: NewBlocks | None = None) -> None:
        self.tree, self.new_blocks = tree, new_blocks or NewBlocks()
        self._made: list[tuple[str, Any]] = []  # each node, after the label of its frame
        self._frame_label = ""
        self._links: list[tuple[Any, Any]] = []  # the nodes at both ends
        tree.nodes.clear()

    def node(self, kind: str, inputs: Sockets | None = None, **properties: Any) -> Any:
        node: Any = self.tree.nodes.new(kind)
        self._made.append((self._frame_label, node))
        for name, value in properties.items():
            if getattr(node, name) != value:  # Each change makes Blender update the whole tree.
                setattr(node, name, value)
        self.connect(node, inputs or {})
        return node

    def connect(self, node: Any, inputs: Sockets) -> None:
        for socket, value in inputs.items():
            if isinstance(value, Value):
                self.tree.links.new(value.socket, node.inputs[socket])
                self._links.append((value.socket.node, node))
            elif value is not None:
                node.inputs[socket].default_value = value

    def outputs(self, kind: str, inputs: Sockets | None = None, **properties: Any) -> list[Value]:
        return [Value(self, socket) for socket in self.node(kind, inputs, **properties).outputs]

    def value(
        self, kind: str, inputs: Sockets | None = None, output: int | str = 0, **properties: Any
    ) -> Value:
        return Value(self, self.node(kind, inputs, **properties).outputs[output])

    def math(self, operation: str, *operands: Any) -> Value:
        return self.value("ShaderNodeMath", dict(enumerate(operands)), operation=operation)

    def vector(self, operation: str, *operands: Any) -> Value:
        output = int(operation in ("DOT_PRODUCT", "LENGTH", "DISTANCE"))  # The second output is a number.
        return self.value("ShaderNodeVectorMath", dict(enumerate(operands)), output, operation=operation)

    def combine(self, *parts: Any) -> Value:
        return self.value("ShaderNodeCombineXYZ", dict(enumerate(parts)))

    def separate(self, vector: Value) -> list[Value]:
        return self.outputs("ShaderNodeSeparateXYZ", {0: vector})

    def dot(self, one: Any, other: Any) -> Value:
        return self.vector("DOT_PRODUCT", one, other)

    def product(self, matrix: Floats, vector: Value) -> Value:
        return self.combine(*(self.dot(vector, row) for row in matrix.tolist()))

    def length(self, vector: Value) -> Value:
        return self.vector("LENGTH", vector)

    def unit(self, vector: Value) -> Value:
        return self.vector("NORMALIZE", vector)

    def rotated(self, vector: Value, axis: str, angle: Any) -> Value:
        inputs: Sockets = {"Vector": vector, "Angle": angle}
        return self.value("ShaderNodeVectorRotate", inputs, rotation_type=f"{axis}_AXIS")

    def clamp(self, value: Value, low: Any, high: Any) -> Value:
        return self.value("ShaderNodeClamp", {0: value, 1: low, 2: high})

    def clamp_vector(self, vector: Value, low: float, high: float) -> Value:
        return self.vector("MINIMUM", self.vector("MAXIMUM", vector, (low,) * 3), (high,) * 3)

    @contextmanager
    def frame(self, label: str) -> Iterator[None]:
        """Show the nodes that are made within the block together, under this label."""
        outer, self._frame_label = self._frame_label, label
        yield
        self._frame_label = outer

    def attribute(self, name: str, output: str = "Fac") -> Value:
        return self.value(
            "ShaderNodeAttribute", None, ("Color", "Vector", "Fac").index(output), attribute_name=name
        )

    def noise(self, place: Value, scale: Any, detail: Any, roughness: float) -> Value:
        """Return Blender's noise, shifted so that its mean is 0."""
        inputs: Sockets = {
            "Vector": place,
            "Scale": scale,
            "Detail": detail,
            "Roughness": roughness,
        }
        return self.value("ShaderNodeTexNoise", inputs) - 0.5

    def ramp(self, label: str, place: Value, stops: Stops) -> tuple[Value, Value]:
        """Return the colour and the alpha of a new ramp."""
        node, stops = self.node("ShaderNodeValToRGB", {0: place}, label=label), working_space.stops_in(stops)
        elements = node.color_ramp.elements
        elements.remove(elements[1])
        elements[0].position, elements[0].color = stops[0][0], stops[0][1:]
        for position, *color in stops[1:]:
            elements.new(position).color = color
        return Value(self, node.outputs[0]), Value(self, node.outputs[1])

    def in_working_space(self, color: Value) -> Value:
        """Return a colour that was worked out in linear Rec. 709, as the file's colours are."""
        matrix = working_space.from_rec709()
        return color if matrix is None else self.product(matrix, color)

    def mix(self, fraction: Any, start: Any, end: Any) -> Value:
        """Return the blend of two colours."""
        return self.value("ShaderNodeMix", {0: fraction, 6: start, 7: end}, 2, data_type="RGBA")

    def smoothstep(self, value: Value, low: Any, high: Any, start: Any = 0.0, end: Any = 1.0) -> Value:
        """Return a value that goes smoothly from `start` at `low` to `end` at `high`."""
        inputs: Sockets = dict(enumerate((value, low, high, start, end)))
        return self.value("ShaderNodeMapRange", inputs, interpolation_type="SMOOTHSTEP")

    def scaled(self, vector: Any, factor: Any) -> Value:
        return self.value("ShaderNodeVectorMath", {0: vector, 3: factor}, operation="SCALE")

    def driven(self, label: str, expression: str, **paths: str) -> Value:
        """Return a value that follows the scene's properties. So simple a driver needs no scripts."""
        value = self.value("ShaderNodeValue", label=label)
        driver = cast(bpy.types.FCurve, value.socket.driver_add("default_value")).driver
        for name, path in paths.items():
            variable = driver.variables.new()
            variable.name, variable.type, target = name, "CONTEXT_PROP", variable.targets[0]
            target.context_property, target.data_path = "ACTIVE_SCENE", path
            target.use_fallback_value = path.startswith("camera")
        driver.expression = expression
        return value

    def direction(self, to_sphere: Rows, position: Value) -> Value:
        """Return the direction from the sphere's centre, as a unit vector on the unscaled shape."""
        parts = (self.vector("DOT_PRODUCT", position, row[:3]) + row[3] for row in to_sphere)
        return self.vector("NORMALIZE", self.combine(*parts))

    def normal(self, to_sphere: Rows, on_sphere: Value) -> Value:
        """Return a normal of the unscaled shape in the object's space."""
        columns = list(zip(*to_sphere, strict=True))[:3]
        return self.vector(
            "NORMALIZE", self.combine(*(self.vector("DOT_PRODUCT", on_sphere, each) for each in columns))
        )

    def arrange(self) -> None:
        arrange_nodes(self.tree, self._made, self._links)


def either(*conditions: Value) -> Value:
    """Return 1 if any of these is 1."""
    return reduce(ufunc.maximum, conditions)


def bump(
    graph: Graph, height: Value, distance: Any, *, normal: Value | None = None, strength: Any = 1
) -> Value:
    """Return a bumped normal. `distance` is in the object's units, where Blender's node takes the world's."""
    scale = graph.length(transformed(graph, (3**-0.5,) * 3, "OBJECT", "WORLD"))
    sockets: Sockets = {
        "Height": height,
        "Distance": scale * distance,
        "Normal": normal,
        "Strength": strength,
    }
    return graph.value("ShaderNodeBump", sockets)


def transformed(graph: Graph, vector: Any, source: str, target: str, kind: str = "VECTOR") -> Value:
    """Return a vector, a point or a normal in another of Blender's spaces."""
    return graph.value(
        "ShaderNodeVectorTransform", {0: vector}, vector_type=kind, convert_from=source, convert_to=target
    )


def in_world(graph: Graph, normal: Value) -> Value:
    return transformed(graph, normal, "OBJECT", "WORLD", "NORMAL")


def see_through(graph: Graph, surface: Value, opacity: Value) -> Value:
    return graph.value(
        "ShaderNodeMixShader", {0: opacity, 1: graph.value("ShaderNodeBsdfTransparent"), 2: surface}
    )
