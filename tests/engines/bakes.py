"""What the engine tests share. The environment's FLOWBAKE names the program."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ODD_NAME = "a \"b\" 'c' <i> #d: %e @name@ {f} \"\"\" река 川\u2028🌊"
if os.environ["FLOWBAKE"].endswith("in-wine.sh"):
    ODD_NAME = "".join(letter for letter in ODD_NAME if letter not in '<>:"')  # which Windows allows in no name
EXTRAS = {"_Haze": 1, "_Swell": 0.1}
TABLE = json.loads((Path(__file__).parents[2] / "configs/properties.json").read_text(encoding="utf-8"))
# How an inspector should show each property, in order.
HELP = {entry["name"]: {"group": group["group"], **entry} for group in TABLE for entry in group["properties"]}


def run(*command: str | Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                          errors="replace", env=env, timeout=300, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def bake_again(folder: Path, *flags: str) -> str:
    """Returns the job's status. The cache lies beside the job."""
    run(os.environ["FLOWBAKE"], "bake", folder / "job.flow.json", "--report", folder / "report.json", *flags,
        env={**os.environ, "FLOWBAKE_CACHE": str(folder / ".cache")})
    return str(json.loads((folder / "report.json").read_text(encoding="utf-8"))["jobs"][0]["status"])


def bake(folder: Path, engine: str, **keys: Any) -> dict[str, Any]:
    """Bakes 32 by 16 metres of water that runs north-east, unless `keys` say otherwise. Returns the preset."""
    job = {
        "name": "river",
        "canvas": {"size": [64, 32], "bounds": [0, 0, 32, 16]},
        "sources": [{"type": "pattern", "kind": "uniform", "velocity": [1.6, 1.2]}],
        **keys,
        "output": {"engine": engine, "dir": ".", "preview": False, **keys.get("output", {})},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "job.flow.json").write_text(json.dumps(job), encoding="utf-8")
    bake_again(folder)
    preset: dict[str, Any] = json.loads((folder / f"{job['name']}.material.json").read_text(encoding="utf-8"))
    return preset


class FolderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile_hlsl(self, source: str, stage: str, entry: str, *flags: str) -> None:
        file = self.folder / "test.hlsl"
        file.write_text(source, encoding="utf-8")
        run("glslangValidator", "-D", "-V", "-S", stage, "-e", entry, "--auto-map-bindings", "--auto-map-locations",
            *flags, "-o", self.folder / "test.spv", file)
