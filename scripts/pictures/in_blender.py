"""Run in Blender by make.py, with `panel`, `water` or `lava` and a folder: the scene of the add-on's guide."""

import math
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import addon_utils
import bpy
from mathutils import Vector, noise

ROOT = Path(__file__).resolve().parents[2]
what, folder = sys.argv[-2:]
sys.dont_write_bytecode = True
sys.path += [str(ROOT / "tests/integrations"), str(ROOT / "integrations/blender")]
from make_zip import make_zip  # noqa: E402
from staging import add_curve, add_grid, add_object, add_source, bring_panel_to_front  # noqa: E402


def course(x: float) -> float:
    return 9 * math.sin(x / 13)


def ground(x: float, y: float) -> float:
    bank = min(1, abs(y - course(x)) / 25)
    step = 0.9 * math.tanh((-6 - x) / 2)
    return float(3 - 0.012 * x + step + bank * bank * (7 + 5 * noise.fractal(Vector((x, y, 0)) / 16, 1, 2, 4)))


def paint(thing: Any, colour: tuple[float, float, float]) -> None:
    material = bpy.data.materials.new(thing.name)
    material.diffuse_color, material.roughness, material.specular_intensity = (*colour, 1), 1, 0
    thing.data.materials.append(material)


def build_scene(scene: Any) -> None:
    for thing in list(bpy.data.objects):
        bpy.data.objects.remove(thing)
    terrain = add_grid("Valley", 100, 100, ground)
    paint(terrain, (0.11, 0.15, 0.045))
    add_source(terrain, rain=False, carve=True, samples=401)
    river = add_curve("River", "BEZIER", [(x, course(x), 4.5 + math.cos(x / 9)) for x in range(-50, 51, 10)])
    add_source(river, speed=2)
    settings = scene.flowbake
    settings.rocks = bpy.data.collections.new("Rocks")
    scene.collection.children.link(settings.rocks)
    for x, aside, size in ((-16, 1, 1.1), (3, -1, 1.3), (10, 1.8, 0.9), (19, -1, 1.2)):
        bpy.ops.mesh.primitive_ico_sphere_add(radius=size, location=(x, course(x) + aside, ground(x, course(x)) - 0.2))
        rock = bpy.context.object
        for vertex in rock.data.vertices:
            vertex.co *= 1 + 0.4 * noise.noise(vertex.co + rock.location)
        paint(rock, (0.2, 0.19, 0.17))
        rock.users_collection[0].objects.unlink(rock)
        settings.rocks.objects.link(rock)
        rock.select_set(False)
    settings.folder, settings.chosen, settings.look = folder, 1, "lava" if what == "lava" else "water"
    bpy.ops.flowbake.bake()
    settings.folder = "//flowbake/"
    terrain.hide_render = terrain.hide_viewport = True

    sun = add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.rotation_euler, sun.data.energy = (0.9, 0, -2.3), 1 if what == "lava" else 4
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.35, 0.5, 0.75, 1)
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    away = Vector((24, 7, 12))
    scene.camera.location = away + Vector((4, 2, 1))
    scene.camera.rotation_euler = away.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.lens, scene.view_settings.view_transform = 38, "Standard"


def save_window() -> None:
    bpy.ops.screen.screenshot(filepath=f"{folder}/panel.png")
    os._exit(0)


def show_panel(scene: Any) -> None:
    view = bring_panel_to_front()
    bpy.context.view_layer.objects.active = None
    view.shading.type, view.overlay.show_overlays, view.show_gizmo = "RENDERED", False, False
    view.region_3d.view_location, view.region_3d.view_distance = (4, 6, 1), 45
    view.region_3d.view_rotation = scene.camera.rotation_euler.to_quaternion()
    scene.render.engine, scene.cycles.preview_samples = "CYCLES", 12
    bpy.app.timers.register(save_window, first_interval=25)


shutil.unpack_archive(make_zip(Path(folder)), folder)
sys.path.insert(0, folder)
addon_utils.enable("flowbake_blender", default_set=True)
build_scene(bpy.context.scene)
if what == "panel":
    show_panel(bpy.context.scene)
else:
    render = bpy.context.scene.render
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", 640, 400
    render.filepath = f"{folder}/{what}.png"
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.use_denoising = 24, False
    bpy.ops.render.render(write_still=True)
    os._exit(0)
