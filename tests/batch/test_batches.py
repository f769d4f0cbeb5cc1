"""Many jobs in one run, and what they would do to one another's files."""

import json
import os
import shutil

from studio import FLOWBAKE, Studio, contents, curl, ramp, slope


def converting(texture: str) -> list[dict[str, str]]:
    return [{"type": "flowmap", "path": texture}]


class Batches(Studio):
    def test_jobs_side_by_side_give_the_bytes_of_one_thread(self) -> None:
        for seed in range(12):
            self.job(f"a{seed}", sources=curl(seed), canvas={"size": 32 + 16 * seed})
        self.assertEqual(set(self.bake().values()), {"baked"})
        self.assert_as_fresh()

    def test_bad_jobs_stop_no_others(self) -> None:
        self.write("jobs/a.flow.json", "{")
        self.job("b", sources=slope("absent.asc"))
        self.job("c")
        self.assertEqual(self.bake("nowhere", status=1), {"a": "failed", "b": "failed", "c": "baked", "nowhere": "failed"})
        self.assertIn("absent.asc", self.report()["b"]["error"])
        self.assertEqual(self.bake(status=1), {"a": "failed", "b": "failed", "c": "cached"})

    def test_jobs_that_share_outputs_both_fail_in_every_shard(self) -> None:
        (self.root / "jobs/link").parent.mkdir()
        self.job("a", name="river")
        self.job("b", name="river", output={"dir": "link"})
        self.job("c")
        self.out.mkdir()
        (self.root / "jobs/link").symlink_to("out")
        self.assertEqual(self.bake(status=1), {"a": "failed", "b": "failed", "c": "baked"})
        self.assertIn("b.flow.json", self.report()["a"]["error"])
        for shard in range(7):
            self.start("--shard", f"{shard}/7").wait()
        self.assertEqual(list(self.out.glob("river*")), [])

    def test_linked_folders_are_searched_once_each(self) -> None:
        self.job("real/a", sources=curl(), canvas={"size": 16})
        self.job("../away/b", sources=curl(), canvas={"size": 16})
        for link, target in {"alias": "real", "far": "../away", "farther": "../away", "real/loop": "..", ".#lock": "gone"}.items():
            (self.root / "jobs" / link).symlink_to(target)
        self.assertEqual(self.bake("-o", "baked"), {"far/b": "baked", "real/a": "baked"})
        self.assertTrue((self.root / "baked/far/b_flow.png").exists())
        (self.root / "jobs/unmounted").symlink_to("nowhere")
        self.assertEqual(self.bake("-o", "baked", status=1), {"far/b": "cached", "real/a": "cached", "unmounted": "failed"})

    def test_a_folder_that_cannot_be_read_fails_the_run(self) -> None:
        self.job("a")
        self.job("closed/b")
        (self.root / "jobs/closed").chmod(0)
        self.addCleanup((self.root / "jobs/closed").chmod, 0o700)
        unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
        if unprivileged and not shutil.which("setpriv"):
            self.skipTest("root reads every folder")
        self.run_program(*unprivileged, FLOWBAKE, "bake", "jobs", "--report", "report.json", status=1)
        self.assertEqual(self.report()["a"]["status"], "baked")
        self.assertIn("closed: cannot be searched for jobs: Permission denied", self.report()["closed"]["error"])

    def test_the_ending_of_a_job_file_may_be_in_capitals(self) -> None:
        self.job("a").rename(self.root / "jobs/CAP.FLOW.JSON")
        self.bake()
        self.assertTrue((self.out / "CAP_flow.png").exists())

    def test_a_job_named_twice_is_baked_once(self) -> None:
        self.job("a")
        self.assertEqual(self.bake("./jobs/a.flow.json"), {"a": "baked"})
        self.assertEqual(self.said.count("baked in"), 1)

    def test_a_job_that_would_replace_an_input_fails_alone(self) -> None:
        # GDAL knows a raster by its content, and the last of these is one that no rule foresees.
        for name in ("a_flow.png", "b_aux.png", "c_height.png", "d_noise.png"):
            self.write(f"jobs/out/{name}", ramp())
        before = contents(self.out)
        self.job("a", sources=slope("out/a_flow.png"))
        self.job("b")
        self.job("c", sources=slope("out/c_height.png"))
        self.job("d", output={"engine": "unity"})
        self.job("e", sources=slope("out/b_aux.png") + slope("out/d_noise.png"))
        self.assertEqual(self.bake(status=1), {"a": "failed", "b": "failed", "c": "baked", "d": "failed", "e": "baked"})
        self.assertIn("would replace an input of jobs/e.flow.json", self.report()["b"]["error"])
        self.assertEqual(self.report()["a"]["stages"], {})
        self.assertLessEqual(before.items(), contents(self.out).items())

    def test_a_job_comes_after_the_one_whose_output_it_reads(self) -> None:
        self.job("a", sources=converting("out/z_flow.png"))
        self.job("z")
        self.assertEqual(self.bake(), {"a": "baked", "z": "baked"})
        self.assertEqual(self.bake(), {"a": "cached", "z": "cached"})
        self.job("z", finish={"max_speed": 9})
        self.run_program(FLOWBAKE, "bake", "jobs", "--dry-run")
        self.assertEqual(self.printed, "z.flow.json\na.flow.json\n")
        self.assertEqual(self.bake(), {"a": "baked", "z": "baked"})
        self.assertEqual(json.loads((self.out / "a.material.json").read_text())["encoding"]["max_speed"], 9)
        self.job("z", sources=converting("out/a_flow.png"))
        self.assertEqual(self.bake(status=1), {"a": "failed", "z": "failed"})
        self.assertIn("circle", self.said)

    def test_a_name_cannot_leave_the_output_folder(self) -> None:
        for number, name in enumerate(["../up", "..", "a/../../up", "..\\up", str(self.root / "up"), "", "a\0b"]):
            self.job(str(number), name=name)
        before = contents(self.root)
        self.assertEqual(set(self.bake(status=1).values()), {"failed"})
        self.assertEqual(contents(self.root).keys() - before.keys(), {"report.json"})

    def test_a_job_too_large_for_the_memory_fails_alone(self) -> None:
        self.job("large", sources=curl(), canvas={"size": 8192})
        self.job("small")
        self.assertEqual(self.bake("--max-memory", "200", status=1), {"large": "failed", "small": "baked"})
        self.assertIn("--max-memory allows 200", self.said)

    def test_strict_fails_a_job_with_warnings_even_if_it_is_cached(self) -> None:
        self.job("a", sources=[{"type": "pattern", "kind": "uniform", "velocity": [0, 0]}], canvas={"size": 16})
        self.assertEqual(self.bake("--strict", status=1), {"a": "failed"})
        self.assertFalse(self.out.exists())
        self.assertEqual(self.bake(), {"a": "baked"})
        self.assertEqual(self.bake(), {"a": "cached"})
        self.assertIn("no water moves", self.report()["a"]["warnings"][0])
        self.assertEqual(self.bake("--strict", status=1), {"a": "failed"})
        self.assertIn("no water moves", self.report()["a"]["warnings"][0])
