"""What is skipped, what is baked again and why, and the cache of solves."""

import json
import os
import shutil
import signal
import struct
import time
from pathlib import Path

from studio import FLOWBAKE, Studio, contents, curl, ramp, slope, wait_until


def vrt(source: str) -> str:
    return f"""<VRTDataset rasterXSize="16" rasterYSize="8"><GeoTransform>0, 1, 0, 8, 0, -1</GeoTransform>
      <VRTRasterBand dataType="Float32" band="1"><SimpleSource>
        <SourceFilename relativeToVRT="1">{source}</SourceFilename>
      </SimpleSource></VRTRasterBand></VRTDataset>"""


def fga(speed: int) -> str:
    return "4,4,1, 0,0,0, 400,400,100," + f"{speed},0,0," * 16


class Skipping(Studio):
    def assert_baked_since(self, reason: str, *flags: str) -> None:
        self.assertEqual(self.bake(*flags)["a"], "baked")
        self.assertIn(reason, self.said)
        self.assertEqual(self.bake(*flags)["a"], "cached")

    def test_only_content_counts(self) -> None:
        job = self.job("a")
        self.assert_baked_since("no record")
        outputs = self.report()["a"]["outputs"]
        times = [file.stat().st_mtime_ns for file in self.out.iterdir()]
        job.write_text("// a comment\n" + job.read_text().replace(", ", ",\n"))
        heights = self.write("ramp.asc", ramp())
        self.assertEqual(self.bake("--threads", "1"), {"a": "cached"})
        self.assertEqual(self.report()["a"]["outputs"], outputs)
        self.assertEqual(self.bake(path=str(job)), {"a": "cached"})
        self.assertEqual([file.stat().st_mtime_ns for file in self.out.iterdir()], times)

        os.utime(heights, (1e9, 1e9))
        self.assertEqual(self.bake("--force"), {"a": "baked"})
        self.assertTrue(self.solved())
        heights.write_text(ramp(0.2))  # of the same length
        os.utime(heights, (1e9, 1e9))
        self.assert_baked_since("the input ../ramp.asc changed")

    def test_settings_count_wherever_they_are_given(self) -> None:
        self.write("base.json", '{"finish": {"blur": 1}}')
        self.write("look.json", '{"extends": "water"}')
        self.job("a", extends="../base.json", material={"look": "../look.json"})
        self.job("b")
        self.bake()
        self.write("base.json", '{"finish": {"blur": 2}}')
        self.assertEqual(self.bake(), {"a": "baked", "b": "cached"})
        self.assertIn("a.flow.json: out of date: the setting finish.blur changed", self.said)
        self.write("look.json", '{"extends": "lava"}')
        self.assert_baked_since("the input ../look.json changed")
        self.assert_baked_since("canvas.size is new", "--size", "32")

    def test_side_files_and_nested_vrt_sources_count(self) -> None:
        self.write("outer.vrt", vrt("tiles/inner.tif"))
        self.write("tiles/inner.tif", vrt("one.asc"))
        self.write("tiles/one.asc", ramp())
        self.job("a", sources=slope("../outer.vrt"))
        self.bake()
        self.write("tiles/one.asc", ramp(0.2))
        self.assert_baked_since("the input ../tiles/one.asc changed")
        side = self.write("tiles/one.asc.aux.xml", "<PAMDataset/>")
        self.assert_baked_since("one.asc.aux.xml is new")
        self.write("tiles/one.asc", ramp(0.3))
        self.bake()
        side.unlink()
        self.assert_baked_since("one.asc.aux.xml is gone")
        self.write("tiles/one.txt", "notes")
        self.assertEqual(self.bake(), {"a": "cached"})

    def test_side_files_count_in_any_letter_case_and_under_any_name(self) -> None:
        (self.root / "Dem.pgm").write_bytes(b"P5 16 8 255\n" + bytes(range(128)))
        self.job("a", sources=slope("../Dem.pgm"))
        self.job("b")

        def bounds() -> list[float]:
            self.assertEqual(self.bake()["a"], "baked")
            self.assertEqual(self.bake(), {"a": "cached", "b": "cached"})
            self.assert_as_fresh()
            return list(json.loads((self.out / "a.material.json").read_text())["bounds"])

        self.assertEqual(bounds(), [0, 0, 16, 8])
        for cell in (2, 4):
            side = self.write("dEM.Wld", f"{cell}\n0\n0\n{-cell}\n{cell / 2}\n{-cell / 2}\n")
            self.assertEqual(bounds(), [0, -8 * cell, 16 * cell, 0])
        self.bake("--look", "lava")  # from the kept solve, which must pass on what it read
        self.assertFalse(self.solved())
        side.unlink()
        self.assertEqual(self.bake("--look", "lava")["a"], "baked")
        self.assert_as_fresh("--look", "lava")

    def test_a_side_file_counts_behind_a_link_that_is_turned(self) -> None:
        for version, nodata in (("v1", 10), ("v2", 9.9)):
            self.write(f"{version}/dem.asc", ramp())
            self.write(f"{version}/dem.asc.aux.xml", '<PAMDataset><PAMRasterBand band="1">'
                       f"<NoDataValue>{nodata}</NoDataValue></PAMRasterBand></PAMDataset>")
        self.job("a", sources=slope("../current/dem.asc"))
        (self.root / "current").symlink_to("v1")
        self.bake()
        (self.root / "current").unlink()
        (self.root / "current").symlink_to("v2")
        self.assert_baked_since("dem.asc.aux.xml changed")

    def test_the_side_file_of_raw_heights_counts(self) -> None:
        (self.root / "hill.r16").write_bytes(struct.pack("<128H", *range(128)))
        self.write("hill.json", '{"width": 16, "height": 8, "bbp": 16}')
        self.job("a", sources=slope("../hill.r16"))
        self.bake()
        self.write("hill.json", '{"width": 8, "height": 16, "bbp": 16}')
        self.assert_baked_since("hill.json changed")

    def test_height_tiles_and_meshes_count(self) -> None:
        for x in (0, 1):
            (self.root / f"t_x{x}_y0.r16").write_bytes(struct.pack("<64H", *range(x, 64 + x)))
        square = "v 1 0 -1\nv {0} 0 -1\nv {0} 0 -7\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3\n"
        self.write("m.obj", square.format(9))
        self.job("a", sources=slope("../t_x{x}_y{y}.r16"), canvas={"mesh": "../m.obj", "size": 32})
        self.bake()
        (self.root / "t_x1_y0.r16").write_bytes(struct.pack("<64H", *range(2, 66)))
        self.assert_baked_since("t_x1_y0.r16 changed")
        self.write("m.obj", square.format(12))
        self.assert_baked_since("m.obj changed")
        flags = ("--format", "dds", "--set", "output.mips=false", "--set", 'output.packs=["hdrp"]')
        self.assertEqual(self.bake(*flags), {"a": "baked"})
        self.assertFalse(self.solved())
        (self.out / "a_flow.png").unlink(missing_ok=True)
        self.assert_as_fresh(*flags)

    def test_a_job_waits_for_the_pack_that_it_reads(self) -> None:
        self.job("a", sources=[{"type": "flowmap", "path": "out/b_waterways.png"}])
        self.job("b", output={"packs": ["waterways"]})
        self.assertEqual(self.bake("--threads", "1"), {"a": "baked", "b": "baked"})

    def test_the_mask_beside_bc5_counts(self) -> None:
        self.run_program(FLOWBAKE, "bake", str(self.job("a")), "--format", "dds", "-o", "first")
        self.job("a", sources=[{"type": "flowmap", "path": "../first/a_flow.dds"}])
        self.bake()
        with (self.root / "first/a_mask.dds").open("ab") as mask:
            mask.write(b"\0")
        self.assert_baked_since("a_mask.dds changed")

    def test_outputs_count(self) -> None:
        self.job("a")
        self.bake()
        (self.out / "a_aux.png").unlink()
        self.assert_baked_since("the output a_aux.png is missing")
        flow = self.out / "a_flow.png"
        flow.write_bytes(flow.read_bytes()[::-1])
        self.assert_baked_since("the output a_flow.png was changed")
        self.assert_as_fresh()

    def test_another_build_bakes_again(self) -> None:
        self.job("a")
        self.bake()
        other = shutil.copy(FLOWBAKE, self.root / "other")
        with open(other, "ab") as program:
            program.write(b"\0")
        self.run_program(str(other), "bake", "jobs", "--explain")
        self.assertIn("flowbake or its libraries changed", self.said)

    def test_a_dry_run_lists_and_writes_nothing(self) -> None:
        self.job("a")
        self.bake()
        self.job("b", output={"dir": "new"})
        before = contents(self.root)
        self.run_program(FLOWBAKE, "bake", "jobs", "--dry-run", "--report", "dry.json")
        self.assertEqual(self.printed, "b.flow.json\n")
        self.assertEqual(contents(self.root), before)
        self.assertFalse((self.root / "jobs/new").exists())

    def test_watch_follows_jobs_and_inputs_and_outlives_a_mistake(self) -> None:
        self.job("a")
        child = self.start("--watch", "--report", "report.json")

        def next_round() -> dict[str, str]:
            wait_until((self.root / "report.json").exists)
            (self.root / "report.json").rename(self.root / "last.json")
            return {name: job["status"] for name, job in self.report("last.json").items()}

        self.assertEqual(next_round(), {"a": "baked"})
        self.write("jobs/a.flow.json", "{")
        self.assertEqual(next_round(), {"a": "failed"})
        self.job("a", finish={"blur": 3})
        self.assertEqual(next_round(), {"a": "baked"})
        self.assertNotIn("read", self.report("last.json")["a"]["stages"])
        self.job("b")
        self.assertEqual(next_round(), {"a": "cached", "b": "baked"})
        self.write("ramp.asc", ramp(0.3))
        self.assertEqual(next_round(), {"a": "baked", "b": "baked"})
        self.write("ramp.asc.aux.xml", "<PAMDataset/>")
        self.assertEqual(next_round(), {"a": "baked", "b": "baked"})
        self.job("new/deep/c", sources=slope("../../../later/ramp.asc"), output={"dir": "../../out/new/deep"})
        self.assertEqual(next_round()["new/deep/c"], "failed")

        def is_at_rest() -> bool:
            """It waits for the system's word, and reads nothing meanwhile."""
            counts = Path(f"/proc/{child.pid}/io").read_text()
            time.sleep(1)
            return counts == Path(f"/proc/{child.pid}/io").read_text()

        wait_until(is_at_rest)
        self.write("later/ramp.asc", ramp())
        self.assertEqual(next_round()["new/deep/c"], "baked")
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(60), 0)
        self.assert_as_fresh()


class Solves(Studio):
    def test_finish_material_and_engine_do_not_repeat_the_solve(self) -> None:
        output = {"preview": True, "field": True}
        self.job("a", output=output)
        self.bake()
        self.assertTrue(self.solved())
        self.job("a", finish={"blur": 3, "mask": {"circle": [8, 4, 3]}}, material={"look": "lava"},
                 output=output | {"engine": "godot"})
        self.assertEqual(self.bake(), {"a": "baked"})
        self.assertFalse(self.solved())
        self.assert_as_fresh()
        self.job("a", obstacles=[{"circle": [8, 4, 1]}], output=output)
        self.bake()
        self.assertTrue(self.solved())

    def stages_to_run(self, *flags: str) -> list[str]:
        """As a dry run foretells them, and as the bake then names them."""
        shutil.rmtree(self.out, ignore_errors=True)
        self.run_program(FLOWBAKE, "bake", "jobs", "--dry-run", "--explain", *flags)
        foretold = self.said.split("stages to run: ")[1].splitlines()[0]
        self.bake(*flags)
        self.assertIn(f"stages to run: {foretold}\n", self.said)
        self.assert_as_fresh(*flags)
        return foretold.removesuffix("compose, finish, write").split(", ")[:-1]

    def test_only_the_stages_after_a_change_run(self) -> None:
        line = {"type": "spline", "lines": [{"points": [[2, 4], [14, 4]], "width": 3}]}
        sources = slope() + [curl()[0] | {"blend": "add"}, line]
        self.job("a", sources=sources)
        self.assertEqual(len(self.stages_to_run()), 7)
        self.assertEqual(self.stages_to_run("--set", "output.preview=true", "--set", "finish.blur=0"),
                         ["ground sources.0"])  # at the preview's size
        self.assertEqual(self.stages_to_run("--set", "sources.1.weight=0.5"), [])
        self.assertEqual(self.stages_to_run("--set", "sources.1.seed=2"), ["read sources.1", "solve sources.1"])
        self.assertNotIn("slope", self.report()["a"]["stages"])
        self.assertEqual(self.stages_to_run("--set", "sources.0.roughness=0.05"),
                         ["read sources.0", "ground sources.0", "solve sources.0"])
        self.write("ramp.asc", ramp(-0.1))  # which turns the line round
        self.assertEqual(self.stages_to_run(),
                         ["read sources.0", "ground sources.0", "solve sources.0", "solve sources.2"])

    def test_a_preview_needs_no_solve(self) -> None:
        self.job("a")
        self.bake()
        self.assertEqual(self.stages_to_run("--set", "output.preview=true"), ["ground sources.0"])

    def test_a_kept_solve_repeats_its_warnings(self) -> None:
        self.write("wind.fga", fga(100))
        self.job("a", sources=[{"type": "sim", "path": "../wind.fga", "u": 1}])
        self.bake()
        warnings = self.report()["a"]["warnings"]
        self.assertIn("has no effect", warnings[0])
        self.bake("--look", "lava")
        self.assertFalse(self.solved())
        self.assertEqual(self.report()["a"]["warnings"], warnings)

    def test_frames_are_kept_and_a_new_one_counts(self) -> None:
        for frame in range(1, 5):
            self.write(f"wind/w.{frame:04}.fga", fga(100 + frame))
        self.job("a", sources=[{"type": "sim", "path": "../wind/w.####.fga", "time": "sequence"}], canvas={"size": 16})
        self.bake()
        self.assertIn("a_flow_0001.png and 8 more\n", self.said)
        self.bake("--look", "lava")
        self.assertFalse(self.solved())
        next((self.root / "cache/solves").glob("*-2.*")).unlink()
        self.bake("--set", "finish.blur=0")
        self.assert_as_fresh("--set", "finish.blur=0")
        self.write("wind/w.0005.fga", fga(99))
        self.bake()
        self.assertIn("w.0005.fga is new", self.said)
        self.assert_as_fresh()

    def test_damage_costs_only_a_bake(self) -> None:
        self.job("a")
        self.bake()
        for shelf, damage in [("solves", "flip"), ("solves", "cut"), ("records", "flip"), ("records", "empty")]:
            for entry in (self.root / "cache" / shelf).iterdir():
                data = bytearray(entry.read_bytes())
                data[len(data) // 2] ^= 1
                entry.write_bytes({"flip": data, "cut": data[:len(data) // 3], "empty": b""}[damage])
            if shelf == "solves":
                shutil.rmtree(self.out)
            self.assertEqual(self.bake(), {"a": "baked"})
            self.assertEqual(self.solved(), shelf == "solves")
            self.assert_as_fresh()

    def test_a_cache_that_cannot_be_written_fails_no_job(self) -> None:
        self.job("a")
        self.assertEqual(self.bake("--cache", "ramp.asc", "--strict"), {"a": "baked"})
        self.assertIn("the cache cannot be written", self.said)

    def test_the_cache_and_the_project_can_move(self) -> None:
        self.job("a")
        self.bake()
        shutil.copytree(self.root / "jobs", self.root / "elsewhere/jobs", copy_function=shutil.copy)
        shutil.copy(self.root / "ramp.asc", self.root / "elsewhere")
        (self.root / "cache").rename(self.root / "shared")
        self.assertEqual(self.bake("--cache", "shared", path="elsewhere/jobs"), {"a": "cached"})
        shutil.rmtree(self.root / "elsewhere/jobs/out")
        self.assertEqual(self.bake("--cache", "shared", path="elsewhere/jobs"), {"a": "baked"})
        self.assertFalse(self.solved())
        self.assertEqual(contents(self.root / "elsewhere/jobs/out"), contents(self.out))

    def test_the_cap_takes_old_solves_and_no_other_file(self) -> None:
        stranger = self.write("cache/solves/notes.txt", "mine")
        for seed in range(12):
            self.job(f"a{seed:02}", sources=curl(seed), canvas={"size": 96})
        self.bake("--cache-size", "1", "--threads", "1")
        self.assertLessEqual(sum(map(len, contents(self.root / "cache").values())), 2**20)
        self.assertTrue(stranger.exists())
        self.assertEqual(set(self.bake().values()), {"cached"})
        self.bake("--look", "lava")
        self.assertEqual([self.solved("a00"), self.solved("a11")], [True, False])
