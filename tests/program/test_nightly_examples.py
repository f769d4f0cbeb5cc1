"""The files of examples/nightly, run on a copy of the examples."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml  # type: ignore[import]

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class NightlyExamplesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.jobs = self.folder / "jobs"
        for name in ("nightly", "valleys", "forked_river"):
            shutil.copytree(EXAMPLES / name, self.jobs / name, ignore=shutil.ignore_patterns("out"))

    def shell(self, command: str) -> str:
        path = f"{Path(os.environ['FLOWBAKE']).parent}:{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "FLOWBAKE_CACHE": "", "XDG_CACHE_HOME": str(self.folder / "home")}
        done = subprocess.run(["sh", "-c", command], cwd=self.folder, env=environment,
                              capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def ninja_steps(self) -> list[str]:
        lines = self.shell("ninja -C jobs/nightly").splitlines()
        return sorted(line.split(maxsplit=1)[1] for line in lines if line.startswith("["))

    def test_ninja_repeats_only_what_an_input_changes(self) -> None:
        bake, pack = "BAKE ../valleys/valleys.flow.json", "PACK out/flowmaps.tar"
        self.assertEqual(self.ninja_steps(), ["BAKE ../forked_river/forked_river.flow.json", bake, pack])
        self.assertEqual(self.ninja_steps(), [])
        (self.jobs / "valleys/valleys.png").touch()
        self.assertEqual(self.ninja_steps(), [bake])
        shutil.copyfile(EXAMPLES / "volcano/volcano.png", self.jobs / "valleys/valleys.png")
        self.assertEqual(self.ninja_steps(), [bake, pack])

    def test_ci_job_needs_only_its_cache_to_skip_unchanged_jobs(self) -> None:
        job = yaml.safe_load((EXAMPLES / "nightly/gitlab-ci.yml").read_text())["flowmaps"]
        for status in ("baked", "cached"):
            self.shell(" && ".join(job["script"]))
            report = json.loads((self.folder / "reports/report.json").read_text())
            self.assertEqual([result["status"] for result in report["jobs"]], [status] * 2)
            for path in (*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]):
                self.assertTrue((self.folder / path).exists(), path)
            following = Path(self.enterContext(tempfile.TemporaryDirectory()))
            for path in ("jobs", *job["cache"]["paths"]):
                shutil.copytree(self.folder / path, following / path, copy_function=shutil.copyfile)
            self.folder = following
