"""Brings a bake into the scene. What an earlier bake made is changed in place."""

import json
import struct
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .geometry import Array, metres_per_unit
from .material import update_material
from .settings import kind_of


def updated_image(image: Any, file: Path, pack: bool) -> Any:
    image = image or bpy.data.images.load(str(file))
    pack = pack or bool(image.packed_file)
    if image.packed_file:
        image.unpack(method="REMOVE")
    try:
        image.filepath = bpy.path.relpath(str(file)) if bpy.data.filepath else str(file)
    except ValueError:  # on another drive
        image.filepath = str(file)
    image.colorspace_settings.name = "Non-Color"
    image.reload()
    if pack:
        image.pack()
    return image


def read_surface(file: Path) -> tuple[Array, Array, Array]:
    """Points, faces and UVs. Blender's importer would add objects and change the selection."""
    data = file.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    model, buffer = json.loads(data[20:20 + length]), data[28 + length:]
    if not model.get("meshes"):
        return np.empty((0, 3)), np.empty((0, 3), int), np.empty((0, 2))

    def values(accessor: int, kind: str, width: int) -> Array:
        view = model["bufferViews"][model["accessors"][accessor]["bufferView"]]
        return np.frombuffer(buffer, kind, view["byteLength"] // 4, view.get("byteOffset", 0)).reshape(-1, width)

    (part,) = model["meshes"][0]["primitives"]
    return (values(part["attributes"]["POSITION"], "<f4", 3)[:, [0, 2, 1]] * (1, -1, 1),
            values(part["indices"], "<i4", 3), values(part["attributes"]["TEXCOORD_0"], "<f4", 2) * (1, -1) + (0, 1))


def read_terrain(file: Path, terrain: dict[str, Any]) -> tuple[Array, Array, Array]:
    (columns, rows), (west, south, east, north) = terrain["size"], terrain["bounds"]
    heights = np.fromfile(file, "<f4")
    uvs = np.indices((rows, columns))[::-1].reshape(2, -1).T / (columns - 1, rows - 1)
    quads = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1) + (0, 1, columns + 1, columns)
    used, quads = np.unique(quads[np.isfinite(heights[quads]).all(axis=1)], return_inverse=True)
    points = np.column_stack([uvs * (east - west, north - south) + (west, south), heights])
    return points[used], quads.reshape(-1, 4), uvs[used]


def updated_object(thing: Any, name: str, scene: Any, points: Array, faces: Array, uvs: Array) -> Any:
    thing = thing or bpy.data.objects.new(name, bpy.data.meshes.new(name))
    if not thing.users_scene:
        scene.collection.objects.link(thing)
    mesh = thing.data
    mesh.clear_geometry()
    mesh.vertices.add(len(points))
    mesh.loops.add(faces.size)
    mesh.polygons.add(len(faces))
    mesh.vertices.foreach_set("co", (points / metres_per_unit(scene)).astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", faces.astype(np.int32).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, faces.size, faces.shape[1], dtype=np.int32))
    if bpy.app.version < (4, 0):
        mesh.polygons.foreach_set("loop_total", np.full(len(faces), faces.shape[1], np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(len(faces), bool))
    mesh.uv_layers.new().data.foreach_set("uv", uvs[faces].astype(np.float32).ravel())
    mesh.update(calc_edges=True)
    return thing


def dress(settings: Any) -> None:
    """Once for each target, and on the object, so that its mesh keeps its own materials."""
    if settings.dressed == settings.target:
        return
    for slot in settings.dressed.material_slots if settings.dressed else ():
        if slot.link == "OBJECT" and slot.material == settings.material:
            slot.material, slot.link = None, "DATA"
    settings.dressed = settings.target
    if settings.target and not settings.target.material_slots:
        settings.target.data.materials.append(None)
    for slot in settings.target.material_slots if settings.target else ():
        slot.link = "OBJECT"
        slot.material = settings.material


def bring_in(scene: Any, folder: Path, preset: dict[str, Any], uv_map: str, pack: bool) -> None:
    settings, name = scene.flowbake, preset["name"]
    for image in ("flow", "aux", "depth"):
        setattr(settings, image, updated_image(getattr(settings, image), folder / f"{name}_{image}.png", pack))
    update_material(scene, preset, uv_map)
    dress(settings)
    if "surface" in preset:
        points, faces, uvs = read_surface(folder / preset["surface"]["file"])
        points += (*preset["surface"]["origin"][:2], 0)
        settings.surface = updated_object(settings.surface, f"{name} surface", scene, points, faces, uvs)
        if not settings.surface.data.materials:
            settings.surface.data.materials.append(settings.material)
    elif settings.surface and settings.surface != settings.target:  # its UVs no longer fit the textures
        bpy.data.objects.remove(settings.surface)
    if "terrain" in preset:
        shape = read_terrain(folder / preset["terrain"]["file"], preset["terrain"])
        settings.carved = updated_object(settings.carved, f"{name} terrain", scene, *shape)
        originals = [source.object for source in settings.sources if kind_of(source.object) == "Terrain"]
        if originals and originals[0].material_slots and not settings.carved.data.materials:
            settings.carved.data.materials.append(originals[0].material_slots[0].material)
