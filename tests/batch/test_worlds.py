"""Tiled worlds: single tiles, a change to one heightmap tile, and worlds larger than the memory."""

import os
from typing import Any

import numpy as np

from studio import FLOWBAKE, Studio, contents, curl

SIDE = 256
TILES = {"count": [4, 2], "overlap": 2}


def valleys(side: int = SIDE) -> Any:
    """Two winding valleys that run south, with a ridge between them. Twice as wide as high."""
    y, x = np.mgrid[0:side, 0:2 * side] / side
    across = np.abs(x % 1 - 0.5 - 0.1 * np.sin(9 * y + 3 * (x > 1)))
    rough = np.random.default_rng(1).random(x.shape)
    return 5000 + 12000 * (1 - y) + 30000 * across + 40 * rough


class Worlds(Studio):
    def write_world(self, heights: Any, **output: Any) -> None:
        for x, column in enumerate(np.hsplit(heights, 4)):
            for y, tile in enumerate(np.vsplit(column, 2)):
                tile.astype("<u2").tofile(self.root / f"land_x{x}_y{y}.r16")
        source = {"type": "terrain", "path": "../land_x{x}_y{y}.r16", "height_range": [0, 100], "catchment": 0.02,
                  "tiles": {"first_row": "north", "shared_borders": False}}
        self.job("a", sources=[source], output={"tiles": TILES, **output})

    def test_tiles_baked_apart_have_the_bytes_of_the_whole(self) -> None:
        self.write_world(valleys(), engine="godot", formats=["png", "exr"], level=True, rivers=True, preview=True)
        self.bake("--no-cache", "-o", "whole")
        whole = contents(self.root / "whole")
        self.bake("--tile", "2,1")
        self.assertTrue(self.solved())
        self.assertEqual(contents(self.out), {name: data for name, data in whole.items() if "_x2_y1" in name})
        self.assertEqual(self.bake("--tile", "2,1"), {"a": "cached"})
        for share in range(3):
            self.assertEqual(self.bake("--tile", f"{share}/3", "--prune"), {"a": "baked"})
            self.assertNotIn("drainage", self.report()["a"]["stages"])
        self.assertNotIn("a.material.json", contents(self.out))
        self.bake("--tile", "rest", "--prune")
        self.assertEqual(contents(self.out), whole)

    def test_a_tile_has_the_mesh_of_the_whole(self) -> None:
        self.write_world(valleys(), surface=True)
        self.run_program("sh", "-c", '"$@" || true', "sh", FLOWBAKE, "bake", "jobs", "-o", "whole")
        if "this build cannot" in self.said:
            self.skipTest(self.said)
        self.bake("--tile", "1,0", "--tile", "3,1", "--tile", "rest")
        self.assertEqual([name for name in sorted(contents(self.out)) if name.endswith(".glb")],
                         ["a_surface_x1_y0.glb", "a_surface_x3_y1.glb"])
        self.assertLess(contents(self.out).items(), contents(self.root / "whole").items())

    def test_a_tile_that_is_not_there_is_refused(self) -> None:
        self.job("a", output={"tiles": TILES})
        self.job("b")
        self.assertEqual(self.bake("--tile", "4,0", status=1), {"a": "failed", "b": "failed"})
        self.assertIn("from 0,0 to 3,1", self.report()["a"]["error"])
        self.assertIn("needs output.tiles", self.report()["b"]["error"])
        for wrong in ("1", "-1,0", "3/3", "a,b"):
            self.run_program(FLOWBAKE, "bake", "jobs", "--tile", wrong, status=2)

    def test_only_tiles_whose_water_changed_are_written_again(self) -> None:
        def written_by_a_bake(*flags: str) -> set[str]:
            before = {file.name: file.stat().st_ino for file in self.out.iterdir()}
            self.assertEqual(self.bake(*flags), {"a": "baked"})
            return {file.stem[-5:] for file in self.out.glob("*.png") if file.stat().st_ino != before[file.name]}

        heights = valleys()
        self.write_world(heights)
        self.bake()
        heights[160:180, 300:380] += 2500  # a spur in the eastern valley
        self.write_world(heights)
        written = written_by_a_bake()
        self.assertIn("x2_y0", written)
        self.assertEqual({tile for tile in written if tile < "x2"}, set())
        self.assert_as_fresh()
        self.assertEqual(len(written_by_a_bake("--force")), 8)

    def test_a_world_larger_than_the_memory_has_the_same_bytes(self) -> None:
        self.write_world(valleys(2048))
        self.job("b", sources=curl(), canvas={"size": 4096}, output={"tiles": TILES})
        self.bake("--no-cache", "--threads", "1")
        self.assertGreater(self.report()["b"]["peak_memory_mb"], 400)
        held = contents(self.out)
        self.environment["TMPDIR"] = str(self.root / "jobs")
        self.bake("--no-cache", "--max-memory", "250")
        self.assertEqual(contents(self.out), held)
        self.assertEqual(sorted(os.listdir(self.root / "jobs")), ["a.flow.json", "b.flow.json", "out"])

    def test_only_tiles_may_add_up_to_more_than_a_texture(self) -> None:
        self.job("a", sources=curl(), canvas={"size": [32768, 2]}, output={"tiles": {"count": [2, 1]}})
        self.job("b", sources=curl(), canvas={"size": [32768, 2]}, output={"tiles": {"count": [1, 2]}})
        self.assertEqual(self.bake(status=1), {"a": "baked", "b": "failed"})
        self.assertIn("16384", self.report()["b"]["error"])
