"""Run in Blender by test_addon.py."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

sys.path.append(str(Path(__file__).parent))
from staging import (add_box, add_curve, add_fluid, add_grid, add_object, add_source, add_valley,  # noqa: E402
                     baked_at, fresh_scene, pixels_of, seen_velocity)

STRAIGHT: list[tuple[float, float, float]] = [(-30, 0, 8), (-10, 0, 8), (10, 0, 8), (30, 0, 8)]


def names() -> dict[str, list[str]]:
    kinds = ("objects", "meshes", "curves", "materials", "images", "node_groups", "collections")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


class Scenes(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" река")))
        self.start()

    def start(self, unit: float = 1) -> None:
        self.scene = fresh_scene(self.folder, unit)
        self.settings = self.scene.flowbake

    def bake(self) -> Any:
        self.assertEqual(bpy.ops.flowbake.bake(), {"FINISHED"})
        return json.loads((self.folder / "flowbake/out/creek.material.json").read_text())

    def lines(self) -> Any:
        bpy.ops.flowbake.export_job(directory=str(self.folder / "job"))
        return json.loads((self.folder / "job/creek.flow.json").read_text())["sources"][0]["lines"]

    def expect_motion(self, centre: Any, side: float, velocity: Any, engine: str = "Cycles") -> None:
        seen = seen_velocity(centre, side, engine, float(np.linalg.norm(velocity)))
        error = np.linalg.norm(seen - velocity) / np.linalg.norm(velocity)
        print(f"measured {self.id()} in {engine}: {seen.round(2)} m/s, {error:.1%} off")
        self.assertLess(error, 0.1, (seen, velocity))

    def expect_river(self, preset: Any, centre: Any, degrees: float, speed: float, *engines: str) -> None:
        """The middle of a river is faster than its mean."""
        velocity, _ = baked_at(centre[0], centre[1], preset)
        along = np.dot(velocity, (math.cos(math.radians(degrees)), math.sin(math.radians(degrees))))
        self.assertGreater(along, 0.99 * np.linalg.norm(velocity))
        self.assertTrue(speed < along < 1.4 * speed, along)
        for engine in engines:
            self.expect_motion(centre, 6, velocity, engine)

    def expect_error(self, *parts: str) -> None:
        with self.assertRaises(RuntimeError):
            bpy.ops.flowbake.bake()
        for part in parts:
            self.assertIn(part, self.settings.error)
        self.assertNotRegex(self.settings.error, r"\.json|\.obj|\.r32|sources\.\d")

    def expect_same_bytes_without_blender(self) -> None:
        bpy.ops.flowbake.export_job(directory=str(self.folder / "job"))
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        moved = (self.folder / "job").rename(self.folder / "nightly")
        subprocess.run([os.environ["FLOWBAKE"], "bake", moved, "--no-cache", "-q"], check=True)
        baked = [file for file in (moved / "out").iterdir() if "_preview" not in file.name]
        self.assertGreaterEqual(len(baked), 4)
        for file in baked:
            self.assertTrue(file.read_bytes() == (self.folder / "flowbake/out" / file.name).read_bytes(), file.name)

    def test_a_curve_in_both_engines(self) -> None:
        add_source(add_curve("River", "BEZIER", STRAIGHT), speed=2)
        self.expect_river(self.bake(), (0, 0), 0, 2, "Cycles", "Eevee")
        self.assertEqual({image.colorspace_settings.name for image in (self.settings.flow, self.settings.aux)},
                         {"Non-Color"})

    def test_a_curve_under_a_moved_turned_and_scaled_parent_in_centimetres(self) -> None:
        self.start(unit=0.01)
        river = add_curve("River", "NURBS", STRAIGHT)
        river.parent = add_object("Parent", None)
        river.parent.location, river.parent.rotation_euler.z = (4000, -2500, 300), math.radians(120)
        river.parent.scale = (150, 150, 150)
        add_source(river, speed=1, direction="reverse")
        self.expect_river(self.bake(), (40, -25), 300, 1, "Cycles")
        np.testing.assert_allclose(self.lines()[0]["width"], 24, rtol=1e-3)
        self.assertAlmostEqual(self.settings.surface.data.vertices[0].co.z, 300, delta=1)

    def test_radius_is_width_through_modifiers(self) -> None:
        for kind in ("POLY", "BEZIER", "NURBS"):
            self.start()
            river = add_curve("River", kind, [(0, 5, 1), (10, 5, 2), (20, 5, 2), (30, 5, 4)])
            river.data.bevel_depth, river.scale.y, river.hide_viewport = 0.3, 2, True
            river.modifiers.new("Mirror", "MIRROR").use_axis = (False, True, False)
            river.modifiers.new("Screw", "SCREW")
            add_source(river)
            lines = self.lines()
            self.assertEqual(sorted(line["points"][0][1] for line in lines), [-10, 10], kind)
            for line in lines:
                np.testing.assert_allclose([line["points"][0][0], line["points"][-1][0]], [0, 30], atol=1e-3)
                np.testing.assert_allclose([line["width"][0], line["width"][-1]], [4, 16], rtol=1e-3)

    def test_a_target_that_is_moved_turned_and_scaled(self) -> None:
        add_source(add_curve("River", "POLY", [(x + 7, 3, radius) for x, _, radius in STRAIGHT]), speed=2)
        velocity, _ = baked_at(7, 3, self.bake())
        self.settings.target = target = add_grid("Pond", 2, 2, lambda x, y: 0)
        own = bpy.data.materials.new("Own")
        target.data.materials.append(own)
        target.data.uv_layers.new(name="Flow")
        for loop in target.data.uv_layers["Flow"].data:
            loop.uv = loop.uv.yx  # mirrored
        self.settings.uv_map = "Flow"
        target.location, target.rotation_euler.z, target.scale = (7, 3, 0), 1, (14, 9, 1)
        self.bake()
        self.assertIsNone(self.settings.surface)
        self.assertEqual((target.active_material, target.data.materials[0]), (self.settings.material, own))
        self.expect_same_bytes_without_blender()
        for engine in ("Cycles", "Eevee"):
            self.expect_motion((7, 3), 6, velocity, engine)

    def test_a_terrain_with_a_drawn_river_and_its_carved_copy(self) -> None:
        valley, river = add_valley(), add_curve("River", "BEZIER", [(-49, 0, 6), (0, 0, 6), (49, 0, 6)])
        river.parent = valley
        valley.location, valley.rotation_euler.z, valley.scale = (200, 100, -3), math.radians(35), (1.2, 1.2, 1)
        valley.modifiers.new("Lift", "DISPLACE").direction = "Z"  # by half a metre
        valley.hide_render = True
        add_source(valley, samples=129, rain=False, carve=True)
        add_source(river, speed=1.5)
        preset = self.bake()
        self.expect_same_bytes_without_blender()
        bpy.context.view_layer.update()

        def height(thing: Any, x: float, y: float) -> float:
            hit, place, _, _ = thing.ray_cast((valley.matrix_world @ Vector((x, y, 100))), (0, 0, -1))
            self.assertTrue(hit)
            return float(place.z)

        self.assertAlmostEqual(height(self.settings.carved, 10, 30), 5 - 0.2 + 3.6 - 3 + 0.5, delta=0.02)
        self.assertLess(height(self.settings.carved, 0, 0) + 0.2, height(self.settings.surface, 0, 0))
        self.settings.carved.hide_render = True
        self.expect_river(preset, (200, 100), 35, 1.3, "Cycles")

    def test_a_bare_terrain(self) -> None:
        slope = add_grid("Slope", 40, 4, lambda x, y: 0.05 * y)
        slope.hide_render = True
        add_source(slope, samples=65, method="slope")
        velocity, _ = baked_at(0, 0, self.bake())
        self.assertLess(velocity[1], -20 * abs(velocity[0]))
        self.expect_motion((0, 0), 6, velocity)

    def test_a_fluid_domain_that_was_moved_after_its_bake(self) -> None:
        pool = add_fluid()
        add_source(pool)
        self.settings.pattern = 2
        self.bake()
        self.expect_motion((-0.2, 0), 1.5, np.array([1, 0]))
        self.scene.unit_settings.scale_length = 2
        pool.location, pool.rotation_euler.z, pool.scale = (5, 1, 0), math.radians(90), pool.scale * 1.5
        self.settings.pattern = 6
        self.bake()
        self.expect_motion((10, 1.4), 4.5, np.array([0, 3]))
        self.expect_same_bytes_without_blender()

    def test_rocks_and_baking_again(self) -> None:
        source = add_source(add_curve("River", "POLY", STRAIGHT))
        self.settings.rocks = rocks = bpy.data.collections.new("Rocks")
        self.scene.collection.children.link(rocks)
        rock = add_box("Rock", (-10, 0, 0), (3, 3, 3))
        rock.modifiers.new("Array", "ARRAY").relative_offset_displace.x = 4
        rocks.objects.link(rock)
        before = names()
        preset = self.bake()
        self.assertEqual([baked_at(x, 0, preset)[1] for x in (-20, -10, 2, 15)], [1, 0, 0, 1])
        self.assertGreater(pixels_of(self.settings.aux)[..., 0].max(), 0.2)
        made = names()
        self.assertEqual({kind: len(made[kind]) - len(before[kind]) for kind in made}, {
            "objects": 1, "meshes": 1, "curves": 0, "materials": 1, "images": 3, "node_groups": 1, "collections": 0})

        shader = self.settings.material.node_tree.nodes["Principled BSDF"]
        shader.inputs["Metallic"].default_value = 0.25
        self.settings.surface.name = "Mine"
        made, source.direction, rock.location.x = names(), "reverse", 15
        preset = self.bake()
        self.assertEqual(names(), made)
        self.assertEqual((bpy.context.object, bpy.context.selected_objects), (rock, [rock]))
        shader = self.settings.material.node_tree.nodes["Principled BSDF"]
        self.assertEqual(shader.inputs["Metallic"].default_value, 0.25)
        self.expect_same_bytes_without_blender()
        self.expect_river(preset, (-18, 0), 180, 1.5, "Cycles")

    def test_an_unsaved_file_keeps_its_textures(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.flowbake.size, bpy.context.scene.flowbake.look = 64, "lava"
        add_curve("River", "POLY", STRAIGHT).select_set(True)
        bpy.ops.flowbake.add_sources()
        for bpy.context.scene.flowbake.size in (64, 128):
            bpy.ops.flowbake.bake()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "later.blend"))
        shutil.rmtree(Path(bpy.app.tempdir, "out"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "later.blend"))
        self.assertEqual(bpy.context.scene.flowbake.flow.size[0], 128)

    def test_errors_name_the_object(self) -> None:
        self.expect_error("no sources")
        source = add_source(add_curve("Dot", "POLY", [(0, 0, 1)]))
        self.expect_error('Curve "Dot"', "two points")
        source.object = add_curve("Knot", "POLY", [(0, 0, 1), (0, 0, 1)])
        self.expect_error('Curve "Knot"')
        source.object = add_fluid(baked=False)
        self.expect_error('Fluid domain "Pool"', "Bake the fluid")
        source.object = add_curve("River", "POLY", STRAIGHT)
        self.settings.rocks = bpy.data.collections.new("Dam")
        self.scene.collection.children.link(self.settings.rocks)
        self.settings.rocks.objects.link(add_box("Wall", (0, 0, 0), (3, 40, 3)))
        self.expect_error('Curve "River"')
        self.settings.rocks = None
        self.settings.target = target = add_grid("Pond", 20, 2, lambda x, y: 0)
        for loop in target.data.uv_layers[0].data:
            loop.uv *= 3
        self.expect_error('Target "Pond"', "another UV Map.")
        target.data.uv_layers.remove(target.data.uv_layers[0])
        self.expect_error('Target "Pond"', "Unwrap")


if not unittest.main(argv=["blender"], exit=False).result.wasSuccessful():
    raise AssertionError
