"""Objects as they are seen, with their modifiers and parents, in metres in the world."""

import contextlib
from dataclasses import dataclass
from typing import Any, Iterator

import bpy
import numpy as np
from mathutils import Matrix, kdtree

Array = Any  # Blender's NumPy may be too old for its own types


@dataclass
class Triangles:
    points: Array
    corners: Array
    uvs: Array = None  # one for each corner


def metres_per_unit(scene: Any) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else float(scene.unit_settings.scale_length)


def to_metres(matrix: Any) -> Any:
    return Matrix.Scale(metres_per_unit(bpy.context.scene), 4) @ matrix


def values_of(items: Any, name: str, width: int, kind: Any = np.float32) -> Array:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def moved(points: Array, matrix: Any) -> Array:
    matrix = np.array(matrix)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


@contextlib.contextmanager
def stand_in(thing: Any) -> Iterator[Any]:
    """A copy that may be changed, and that is evaluated even if the original is hidden."""
    thing.update_from_editmode()
    copy = thing.copy()
    copy.hide_viewport = False
    bpy.context.scene.collection.objects.link(copy)
    try:
        yield copy
    finally:
        bpy.data.objects.remove(copy)


@contextlib.contextmanager
def mesh_of(evaluated: Any) -> Iterator[Any]:
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def as_seen(thing: Any) -> Any:
    return thing.evaluated_get(bpy.context.evaluated_depsgraph_get())


def triangles_of(evaluated: Any, matrix: Any, uv_map: str = "") -> Triangles:
    with mesh_of(evaluated) as mesh:
        if mesh is None:
            return Triangles(np.empty((0, 3)), np.empty((0, 3), int))
        mesh.calc_loop_triangles()
        found = Triangles(moved(values_of(mesh.vertices, "co", 3), to_metres(matrix)),
                          values_of(mesh.loop_triangles, "vertices", 3, np.int32))
        if uv_map in mesh.uv_layers:
            loops = values_of(mesh.loop_triangles, "loops", 3, np.int32)
            found.uvs = values_of(mesh.uv_layers[uv_map].data, "uv", 2)[loops.ravel()]
        return found


def surface_of(thing: Any, uv_map: str = "") -> Triangles:
    with stand_in(thing) as copy:
        evaluated = as_seen(copy)
        return triangles_of(evaluated, evaluated.matrix_world, uv_map)


def rocks_in(collection: Any) -> list[Triangles]:
    """With all that its objects scatter or instance."""
    members = set(collection.all_objects)
    rocks = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if (each.parent if each.is_instance else each.object).original in members and each.object.type == "MESH":
            rocks.append(triangles_of(each.object, each.matrix_world))
    return [rock for rock in rocks if len(rock.corners)]


def chains_of(edges: Array) -> list[list[int]]:
    """Runs of edges, the way that they point. A loop ends with its first vertex."""
    ahead = dict(edges.tolist())
    chains = []
    for start in [*sorted(set(ahead) - set(ahead.values())), *sorted(ahead)]:
        chain = [start]
        while chain[-1] in ahead:
            chain.append(ahead.pop(chain[-1]))
        if len(chain) > 1:
            chains.append(chain)
    return chains


def radii_along(copy: Any) -> tuple[Array, Array]:
    """The points of the bare curve, and the radius at each, which Blender tells only by extruding it."""
    shown = [modifier for modifier in copy.modifiers if modifier.show_viewport]
    for modifier in shown:
        modifier.show_viewport = False
    reach = copy.data.extrude = max(1.0, *(abs(side) for corner in copy.bound_box for side in corner))
    with mesh_of(as_seen(copy)) as ribbon:
        pairs = values_of(ribbon.vertices, "co", 3).reshape(-1, 2, 3) if ribbon else np.empty((0, 2, 3))
    copy.data.extrude = 0
    for modifier in shown:
        modifier.show_viewport = True
    return pairs.mean(axis=1), np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1) / (2 * reach)


def radii_at(points: Array, bare: Array, radii: Array) -> Array:
    """Modifiers that move or repeat the points keep their order. After others, the nearest point counts."""
    if len(points) % len(bare) == 0:
        return np.resize(radii, len(points))
    tree = kdtree.KDTree(len(bare))
    for index, point in enumerate(bare):
        tree.insert(point, index)
    tree.balance()
    return radii[[tree.find(point)[1] for point in points]]


def centre_lines(copy: Any) -> list[tuple[Array, Array]]:
    bare, radii = radii_along(copy)
    while len(bare):
        evaluated = as_seen(copy)
        with mesh_of(evaluated) as mesh:
            if mesh and len(mesh.edges) and not len(mesh.polygons):
                points, matrix = values_of(mesh.vertices, "co", 3), to_metres(evaluated.matrix_world)
                points, radii = moved(points, matrix), radii_at(points, bare, radii)
                lines = []
                for chain in chains_of(values_of(mesh.edges, "vertices", 2, np.int32)):
                    lines.append((points[chain], 2 * radii[chain] * stretch_across(points[chain], matrix)))
                return lines
        if not copy.modifiers:
            break
        copy.modifiers.remove(copy.modifiers[-1])  # one that makes a surface of the curve
    return []


def stretch_across(line: Array, matrix: Any) -> Array:
    """How much wider the object's scale makes a band along the line, seen from above."""
    along = np.gradient(line[:, :2], axis=0)
    across = np.column_stack([-along[:, 1], along[:, 0], np.zeros(len(line))])
    across[~across.any(axis=1), 0] = 1
    own = np.array(matrix.to_3x3())
    return np.linalg.norm(across @ own, axis=1) / np.linalg.norm(across, axis=1)


def rivers_of(curve: Any) -> list[tuple[Array, Array]]:
    """For each spline its points, and the width at each."""
    with stand_in(curve) as copy:
        data = copy.data = curve.data.copy()
        try:
            data.animation_data_clear()
            data.bevel_mode, data.bevel_depth, data.taper_object, data.offset = "ROUND", 0, None, 0
            data.bevel_factor_start, data.bevel_factor_end = 0, 1
            data.dimensions = "3D"  # or a closed one would be filled
            for modifier in copy.modifiers:
                for merging in {"use_mirror_merge", "use_merge_vertices"}.intersection(dir(modifier)):
                    setattr(modifier, merging, False)
            return centre_lines(copy)
        finally:
            copy.data = curve.data
            bpy.data.curves.remove(data)
