"""Small glTF documents, put together by hand."""

import base64
import json

import numpy as np

_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, nodes, joints=None):
        children = {child for node in nodes for child in node.get("children", [])}
        tops = [index for index in range(len(nodes)) if index not in children]
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": tops}], "nodes": nodes}
        self.json |= {"accessors": [], "bufferViews": []} | ({"skins": [{"joints": joints}]} if joints else {})
        self.data = b""

    def view(self, data, **more):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, dtype="f4", **more):
        rows = np.array(values, dtype).reshape(len(values), -1)
        accessor = {"bufferView": self.view(rows.tobytes()), "componentType": _COMPONENTS[dtype], "count": len(rows)}
        self.json["accessors"].append(accessor | {"type": _TYPES[rows.shape[1]], **more})
        return len(self.json["accessors"]) - 1

    def animate(self, name, times, *channels):
        """Each channel is a node, a path, its values or their accessor, and an interpolation."""
        animation = {"name": name, "channels": [], "samplers": []}
        for node, path, values, interpolation in channels:
            output = values if isinstance(values, int) else self.accessor(values)
            animation["channels"].append(
                {"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}}
            )
            animation["samplers"].append(
                {"input": self.accessor(times), "output": output, "interpolation": interpolation}
            )
        self.json.setdefault("animations", []).append(animation)
        return self

    def write(self, path, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        path.write_text(json.dumps(self.json | {"buffers": [{"uri": uri, "byteLength": len(self.data)}]}))
        return path


def chain():
    """Three joints along y, whose top one slides along x for a second."""
    nodes = [{"name": "a", "children": [1]}, {"name": "b", "children": [2], "translation": [0, 1, 0]}]
    nodes.append({"name": "c", "translation": [0, 1, 0]})
    return Gltf(nodes, [0, 1, 2]).animate("slide", [0, 1], (0, "translation", [[0, 0, 0], [3, 0, 0]], "LINEAR"))
