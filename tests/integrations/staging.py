"""Builds scenes in Blender, and measures how their water moves on screen."""

import contextlib
import math
import os
import shutil
from pathlib import Path
from typing import Any, Callable

import bpy
import numpy as np

PIXELS = 160


def fresh_scene(folder: Path, unit: float = 1) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.unit_settings.scale_length = unit
    scene.flowbake.size = 256
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "creek.blend"))
    return scene


def add_object(name: str, data: Any, collection: Any = None) -> Any:
    thing = bpy.data.objects.new(name, data)
    (collection or bpy.context.scene.collection).objects.link(thing)
    return thing


def add_source(thing: Any, **settings: Any) -> Any:
    source = bpy.context.scene.flowbake.sources.add()
    source.object = thing
    for key, value in settings.items():
        setattr(source, key, value)
    return source


def add_curve(name: str, kind: str, points: list[tuple[float, float, float]]) -> Any:
    """Each point is x, y and a radius."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new(kind)
    own = spline.bezier_points if kind == "BEZIER" else spline.points
    own.add(len(points) - 1)
    for point, (x, y, radius) in zip(own, points):
        point.co, point.radius = (x, y, 0, 1)[:len(point.co)], radius
        if kind == "BEZIER":
            point.handle_left_type = point.handle_right_type = "AUTO"
    spline.use_endpoint_u = True
    return add_object(name, curve)


def add_grid(name: str, side: float, cells: int, height: Callable[[float, float], float]) -> Any:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells, size=side)
    grid = bpy.context.object
    grid.name = name
    for vertex in grid.data.vertices:
        vertex.co.z = height(vertex.co.x, vertex.co.y)
    return grid


def add_valley() -> Any:
    """It falls to the east."""
    return add_grid("Valley", 100, 40, lambda x, y: 5 - 0.02 * x + 0.004 * y * y)


def add_box(name: str, centre: tuple[float, ...], size: tuple[float, ...]) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object


def add_fluid(baked: bool = True) -> Any:
    """A slab of liquid that drifts east at 1 m/s, with no gravity.

    Debian's Blender 4.3 aborts when it evaluates a fluid, so there FLUID_CACHE names a cache that 3.4 made of this.
    """
    cache = os.environ.get("FLUID_CACHE")
    bpy.context.scene.use_gravity = False
    slab = add_box("Slab", (-0.3, 0, 0), (2.4, 2.2, 0.6))
    slab.hide_render = True
    modifier = slab.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type = "FLOW"
    flow = modifier.flow_settings
    flow.flow_type, flow.use_initial_velocity, flow.velocity_coord = "LIQUID", True, (1, 0, 0)
    pool = add_box("Pool", (0, 0, 0), (4, 3, 1.5))
    pool.hide_render = True
    modifier = pool.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type, modifier.show_viewport = "DOMAIN", not cache
    domain = modifier.domain_settings
    domain.domain_type, domain.resolution_max, domain.gravity = "LIQUID", 32, (0, 0, 0)
    domain.cache_directory, domain.cache_type, domain.cache_frame_end = "//cache", "ALL", 4
    with contextlib.suppress(SystemError):  # Debian's 3.4, the first time that it meets a gas domain
        bpy.context.view_layer.update()
    if baked and cache:
        shutil.copytree(cache, bpy.path.abspath("//cache"), dirs_exist_ok=True)
    elif baked:
        bpy.ops.fluid.bake_all()
    return pool


def pixels_of(image: Any) -> Any:
    """From the bottom row."""
    return np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)


def baked_at(x: float, y: float, preset: Any) -> tuple[Any, float]:
    """The velocity and the mask of a texture that is seen from above."""
    texels = pixels_of(bpy.context.scene.flowbake.flow)
    west, south, east, north = preset["bounds"]
    texel = texels[int((y - south) / (north - south) * len(texels)), int((x - west) / (east - west) * len(texels[0]))]
    return (texel[:2] * 255 - 128) / 127 * preset["encoding"]["max_speed"], texel[2]


def shift_between(first: Any, second: Any) -> Any:
    """The pixels east and north by which the middle of the picture moved."""
    reach = 8

    def likeness(x: int, y: int) -> float:
        inner = np.s_[reach:-reach, reach:-reach]
        return float(np.corrcoef(first[inner].ravel(), np.roll(second, (-y, -x), (0, 1))[inner].ravel())[0, 1])

    steps = range(1 - reach, reach)
    best, x, y = max((likeness(x, y), x, y) for x in steps for y in steps)
    assert best > 0.6, f"the two frames are only {best:.2f} alike"

    def between(before: float, after: float) -> float:
        return (before - after) / (2 * (before + after - 2 * best))

    return np.array([x + between(likeness(x - 1, y), likeness(x + 1, y)),
                     y + between(likeness(x, y - 1), likeness(x, y + 1))])


def seen_velocity(centre: Any, side: float, engine: str, speed: float) -> Any:
    """In m/s, from two frames of the material as the add-on made it, seen from above. Places are in metres."""
    scene = bpy.context.scene
    unit = scene.unit_settings.scale_length
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location = (centre[0] / unit, centre[1] / unit, 50 / unit)
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.camera.data.clip_end = "ORTHO", side / unit, 100 / unit
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (1, 1, 1)
    scene.render.film_transparent, scene.cycles.use_animated_seed = True, True  # or still noise would pass for water
    scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
    engines = {"Cycles": "CYCLES", "Eevee": "BLENDER_EEVEE_NEXT" if bpy.app.version >= (4, 2) else "BLENDER_EEVEE"}
    scene.render.engine = engines[engine]
    scene.cycles.samples, scene.cycles.use_denoising, scene.eevee.taa_render_samples = 24, False, 4
    scene.render.resolution_x = scene.render.resolution_y = PIXELS
    usual_fps = scene.render.fps
    fps = scene.render.fps = math.ceil(speed / (2 * side / PIXELS))  # two pixels, and a small part of a cycle
    pictures = []
    for frame in (10, 11):
        scene.frame_set(frame)
        scene.render.filepath = f"//{engine}_{frame}.png"
        bpy.ops.render.render(write_still=True)
        green = pixels_of(bpy.data.images.load(bpy.path.abspath(scene.render.filepath)))[..., 1]
        pictures.append(sum(np.roll(green, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)))
    scene.render.fps = usual_fps
    return shift_between(*pictures) * side / PIXELS * fps


def bring_panel_to_front() -> Any:
    """A script cannot choose a tab, so the others go. Returns the 3D view."""
    names = [name for name in dir(bpy.types) if name.startswith(("VIEW3D_PT", "WORKSPACE_PT"))]
    for panel in [getattr(bpy.types, name) for name in names]:
        if getattr(panel, "bl_region_type", "") == "UI":
            bpy.utils.unregister_class(panel)
    bpy.context.preferences.view.show_splash = False
    bpy.context.view_layer.objects.active = None
    view = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D").spaces.active
    view.show_region_ui = True
    return view
