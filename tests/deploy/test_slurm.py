"""scripts/flowbake-slurm on a real Slurm."""

import json
import re
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from cluster import NODES, cluster
from commands import CHECKOUT, outputs_in, program, run

JOBS = "night's $jobs"
REPORTS = "100%a reports"
SUBMIT = CHECKOUT / "scripts/flowbake-slurm"


class SlurmTest(unittest.TestCase):
    slurm: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.slurm = cls.enterClassContext(cluster(Path(cls.enterClassContext(tempfile.TemporaryDirectory()))))

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.paths = [f"level{i % 2}/river{i}.flow.json" for i in range(18)]
        for i, path in enumerate(self.paths):
            sources = [{"type": "pattern", "kind": "curl", "seed": i, "scale": 20},
                       {"type": "spline", "lines": [{"points": [[0, i], [30, 40], [64, 30]], "width": 6}]},
                       {"type": "terrain", "path": str(CHECKOUT / "examples/valleys/valleys.png"), "cell_size": 4,
                        "height_range": [0, 400 + i]}]
            canvas = {"size": 96, "bounds": [0, 0, 64, 64]} if i % 3 < 2 else {"size": 96}
            file = self.folder / JOBS / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps({"sources": [sources[i % 3]], "canvas": canvas, "output": {"engine": "unity"}}))

    def submit(self, status: int, **environment: str) -> dict[str, Any]:
        """Returns the merged report's jobs by path."""
        environment |= {"FLOWBAKE": str(Path(__file__).with_name("kill_once.py")), "REAL_FLOWBAKE": str(program()),
                        "FLOWBAKE_CACHE": str(self.folder / "cache")}
        run(SUBMIT, "--shards", "3", "--reports", REPORTS, "--sbatch", "--time=10", "--wait", "--", JOBS, "-o", "farm",
            cwd=self.folder, env=self.slurm | environment, status=status)
        return {job["path"]: job for job in json.loads((self.folder / REPORTS / "report.json").read_text())["jobs"]}

    def test_requeued_batch_gives_the_bytes_of_a_local_run(self) -> None:
        jobs = self.submit(0)
        self.assertCountEqual(jobs, self.paths)
        # What the killed task had finished is not baked again.
        self.assertEqual({job["status"] for job in jobs.values()}, {"baked", "cached"})
        self.assertEqual(len(ElementTree.parse(self.folder / REPORTS / "junit.xml").findall(".//testcase")), len(jobs))

        logs = "".join(log.read_text() for log in (self.folder / REPORTS).glob("*/shard-*.log"))
        tries = re.findall(r"^Shard (\d)/3 on (\w+), try (\d)", logs, re.MULTILINE)
        self.assertCountEqual([(shard, count) for shard, _, count in tries],
                              [("0", "1"), ("1", "1"), ("1", "2"), ("2", "1")], logs)
        self.assertEqual({node for _, node, _ in tries}, set(NODES))

        run(program(), "bake", JOBS, "-o", "local", cwd=self.folder)
        local = outputs_in(self.folder / "local")
        self.assertEqual(sum(name.endswith("_flow.png") for name in local), len(self.paths))
        self.assertEqual(outputs_in(self.folder / "farm"), local)

    def test_a_world_is_solved_once_and_its_tiles_are_shared_out(self) -> None:
        source = {"type": "terrain", "path": str(CHECKOUT / "examples/valleys/valleys.png"), "cell_size": 4}
        output = {"tiles": {"count": [4, 4], "overlap": 2}, "level": True, "surface": True, "engine": "unity"}
        (self.folder / "world.flow.json").write_text(json.dumps({"sources": [source], "canvas": {"size": 512}, "output": output}))
        run(SUBMIT, "--world", "--shards", "4", "--wait", "--", "world.flow.json", "-o", "farm", "--cache", "cache",
            cwd=self.folder, env=self.slurm | {"FLOWBAKE": str(program())})
        tasks = json.loads((self.folder / "reports/report.json").read_text())["jobs"]
        self.assertEqual(sorted("drainage" in task["stages"] for task in tasks), [False] * 4 + [True])
        logs = "".join(log.read_text() for log in self.folder.glob("reports/*/shard-*.log"))
        self.assertEqual(set(re.findall(r"^Shard \d/4 on (\w+)", logs, re.MULTILINE)), set(NODES))
        run(program(), "bake", "world.flow.json", "-o", "local", "--no-cache", cwd=self.folder)
        self.assertEqual(outputs_in(self.folder / "farm"), outputs_in(self.folder / "local"))

    def test_the_guide_s_commands(self) -> None:
        """The cluster's nodes have one core each."""
        (self.folder / "jobs").symlink_to(self.folder / JOBS / "level0")
        world = {"sources": [{"type": "pattern", "kind": "curl"}], "output": {"tiles": {"count": [4, 4]}}}
        (self.folder / "world.flow.json").write_text(json.dumps(world))
        commands = re.findall(r"^flowbake-slurm (.*)", (CHECKOUT / "docs/farm.md").read_text(), re.MULTILINE)
        for words in commands:
            run(SUBMIT, *words.replace("task=4", "task=1").split(), cwd=self.folder, env=self.slurm | {"FLOWBAKE": str(program())})
        self.assertEqual(len(list(self.folder.glob("textures/*_flow*.png"))), 9 + 16)

    def test_lost_shard_fails_the_run(self) -> None:
        jobs = self.submit(1, LOST_SHARD="2")
        self.assertEqual([path for path, job in jobs.items() if job["status"] == "failed"], ["shard 2/3"])

    def test_wrong_command_line_submits_nothing(self) -> None:
        for words in (["--shards", "0", "--", JOBS], [JOBS], ["--"], ["--", JOBS, "--report=r.json"], ["--shards"]):
            self.assertIn("--help", run(SUBMIT, *words, cwd=self.folder, env=self.slurm, status=2))
        self.assertEqual(run("squeue", "--noheader", env=self.slurm), "")
