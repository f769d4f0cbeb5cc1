"""Shader nodes, written as expressions."""

from typing import Any

import bpy


class Nodes:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def add(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        """An input is a value or a node's output. Returns the new node's outputs."""
        node = self.tree.nodes.new(kind if kind.startswith("Node") else "ShaderNode" + kind)
        for key, value in settings.items():
            setattr(node, key, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def math(self, operation: str, *operands: Any) -> Any:
        return self.add("Math", dict(enumerate(operands)), operation=operation)[0]

    def vector(self, operation: str, *operands: Any) -> Any:
        outputs = self.add("VectorMath", dict(enumerate(operands)), operation=operation)
        return outputs["Value" if operation in ("DOT_PRODUCT", "LENGTH") else "Vector"]

    def ramp(self, value: Any, start: float, end: float, low: float = 0, high: float = 1) -> Any:
        return self.add("MapRange", dict(enumerate((value, start, end, low, high))))[0]

    def mix(self, share: Any, first: Any, second: Any) -> Any:
        return self.add("MixRGB", dict(enumerate((share, first, second))))[0]

    def arrange(self) -> None:
        """In columns, by how far each node lies from the output."""
        columns = dict.fromkeys(self.tree.nodes, 0)
        for link in reversed(self.tree.links[:]):  # a node is linked to its inputs before anything reads it
            columns[link.from_node] = max(columns[link.from_node], columns[link.to_node] + 1)
        rows: dict[int, int] = {}
        for node, column in columns.items():
            rows[column] = rows.get(column, -1) + 1
            node.location = (-300 * column, -300 * rows[column])
