"""What the batch tests share: a folder of jobs with a cache of its own. The environment's FLOWBAKE names the program."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

FLOWBAKE = os.environ["FLOWBAKE"]
Json = dict[str, Any]


def ramp(fall: float = 0.1) -> str:
    """An Esri ASCII grid of 16 by 8 cells that falls to the east."""
    row = " ".join(f"{10 - fall * x:.2f}" for x in range(16))
    return "ncols 16\nnrows 8\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + f"{row}\n" * 8


def slope(path: str = "../ramp.asc") -> list[Json]:
    return [{"type": "terrain", "method": "slope", "path": path}]


def curl(seed: int = 1) -> list[Json]:
    return [{"type": "pattern", "kind": "curl", "seed": seed}]


def contents(folder: Path) -> dict[str, bytes]:
    """Hidden files too."""
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.002)


class Studio(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.root / "jobs/out"
        self.environment = os.environ | {"FLOWBAKE_CACHE": str(self.root / "cache")}
        self.said = self.printed = ""
        self.write("ramp.asc", ramp())

    def write(self, name: str, text: str) -> Path:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def job(self, stem: str, **keys: Any) -> Path:
        job = {"sources": slope(), **keys, "output": {"preview": False, **keys.get("output", {})}}
        return self.write(f"jobs/{stem}.flow.json", json.dumps(job))

    def run_program(self, *command: str, status: int = 0) -> None:
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, encoding="utf-8",
                              errors="replace", timeout=300, check=False)
        self.said, self.printed = done.stderr, done.stdout
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def start(self, *flags: str, path: str = "jobs") -> subprocess.Popen[bytes]:
        with (self.root / "log").open("ab") as log:
            child = subprocess.Popen([FLOWBAKE, "bake", path, *flags], cwd=self.root, env=self.environment, stderr=log)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)
        return child

    def report(self, name: str = "report.json") -> dict[str, Json]:
        return {job["path"].removesuffix(".flow.json"): job for job in json.loads((self.root / name).read_text())["jobs"]}

    def bake(self, *flags: str, status: int = 0, path: str = "jobs") -> dict[str, str]:
        """Each job's status."""
        self.run_program(FLOWBAKE, "bake", path, "--report", "report.json", "--explain", *flags, status=status)
        return {name: job["status"] for name, job in self.report().items()}

    def solved(self, job: str = "a") -> bool:
        return "read" in self.report()[job]["stages"]

    def assert_as_fresh(self, *flags: str) -> None:
        """The outputs are those of a bake with no cache, and nothing else is among them."""
        fresh = self.enterContext(tempfile.TemporaryDirectory())
        self.run_program(FLOWBAKE, "bake", "jobs", "--no-cache", "--threads", "1", "-o", fresh, *flags)
        made, wanted = contents(self.out), contents(Path(fresh))
        self.assertEqual(sorted(made), sorted(wanted))
        self.assertEqual([name for name in made if made[name] != wanted[name]], [])
