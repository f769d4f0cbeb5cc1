"""The Python package, and the lines of `flowbake bake --json` that it reads."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "integrations/python"))
import flowbake  # noqa: E402

VALLEYS = ROOT / "examples/valleys"
TERRAIN: dict[str, Any] = {"sources": [{"type": "terrain", "path": Path("valleys.png"), "height_range": (0, 420)}],
                           "canvas": {"size": 64}, "output": {"preview": False}}


class Package(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" река")))
        shutil.copy(VALLEYS / "valleys.png", self.folder)

    def test_a_dict_bakes_as_its_file_does_and_is_then_up_to_date(self) -> None:
        heard: list[flowbake.Progress] = []
        cache = ["--cache", str(self.folder / "cache")]
        result = flowbake.bake(TERRAIN, folder=self.folder, progress=heard.append, flags=cache)
        self.assertEqual(result.preset_file, self.folder / "out/flowmap.material.json")
        self.assertEqual((result.preset["size"], result.cached), ([64, 64], False))
        self.assertIn("drainage", [each.stage for each in heard])
        self.assertTrue(all(0 <= each.done <= 1 for each in heard))
        self.assertTrue(flowbake.bake(TERRAIN, folder=self.folder, flags=cache).cached)
        file = self.folder / "flowmap.flow.json"
        file.write_text(json.dumps(TERRAIN, default=str))
        other = flowbake.bake(file, output=self.folder / "other", flags=["--timeout", "100"])
        self.assertEqual([each.read_bytes() for each in other.outputs], [each.read_bytes() for each in result.outputs])
        shutil.copy(ROOT / "examples/cove/cove.png", self.folder / "valleys.png")
        self.assertFalse(flowbake.bake(TERRAIN, folder=self.folder, flags=cache).cached)

    def test_overrides_warnings_and_failures(self) -> None:
        still: dict[str, Any] = {"sources": [{"type": "pattern", "kind": "uniform", "velocity": [0, 0]}]}
        result = flowbake.bake(still, output=self.folder, overrides={"name": "12", "canvas.size": [8, 4]})
        self.assertEqual((result.name, result.preset["size"]), ("12", [8, 4]))
        self.assertIn("no water moves", result.warnings[0])
        self.assertTrue(flowbake.check(self.folder / "12_flow.png")["faults"])
        cases: list[Any] = [(still, ["--strict"], "--strict", 1), (still, ["--sise=3"], "--size", 2),
                            ({**still, "canvs": {}}, [], "canvas", 1), (TERRAIN, [], "valleys.png", 1)]
        for job, flags, text, status in cases:
            with self.assertRaisesRegex(flowbake.FlowbakeError, text) as caught:
                flowbake.bake(job, output=self.folder, flags=flags)
            self.assertEqual(caught.exception.status, status)
        with self.assertRaisesRegex(flowbake.FlowbakeError, "missing.png"):
            flowbake.check(self.folder / "missing.png")

    def test_inspect(self) -> None:
        self.assertAlmostEqual(flowbake.inspect(TERRAIN, folder=self.folder)["sources"][0]["heights"][1], 420, delta=1)
        self.assertIn("valleys.png", json.dumps(flowbake.inspect(self.folder / "valleys.png")))

    def test_cancelling_keeps_the_earlier_outputs(self) -> None:
        outputs = flowbake.bake(TERRAIN, folder=self.folder).outputs
        before = {file: file.read_bytes() for file in outputs}
        cancel = threading.Event()
        with self.assertRaises(flowbake.Cancelled):
            flowbake.bake(TERRAIN, folder=self.folder, overrides={"canvas.size": 8192}, cancel=cancel,
                          progress=lambda _: cancel.set())
        self.assertEqual({file: file.read_bytes() for file in (self.folder / "out").iterdir()}, before)

    def test_the_program_is_the_argument_then_the_variable_then_on_the_path(self) -> None:
        real = os.path.abspath(os.environ["FLOWBAKE"])
        (self.folder / "flowbake").symlink_to(real)
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertEqual(flowbake.find_program(self.folder), str(self.folder / "flowbake"))
            self.assertEqual(flowbake.find_program(), real)
            os.environ["FLOWBAKE"] = "/no/such/flowbake"
            self.assertRaisesRegex(flowbake.FlowbakeError, "/no/such", flowbake.find_program)
            del os.environ["FLOWBAKE"]
            self.assertEqual(flowbake.find_program(), str(self.folder / "flowbake"))

    def test_the_installed_wheel_bakes_an_example(self) -> None:
        def python(*arguments: str | Path) -> str:
            return subprocess.check_output([sys.executable, *arguments], cwd=self.folder, text=True)

        source = shutil.copytree(ROOT / "integrations/python", self.folder / "source")
        python("-m", "build", "--wheel", "--no-isolation", "--outdir", "wheels", source)
        python("-m", "pip", "install", "--no-index", "--target", "site", *self.folder.glob("wheels/*.whl"))
        shutil.rmtree(source)
        self.assertTrue((self.folder / "site/flowbake/py.typed").exists())
        script = ("import sys; sys.path.append('site'); import flowbake;"
                  "print(flowbake.bake(sys.argv[1], output='out').preset['textures']['flow'])")
        self.assertEqual(python("-I", "-S", "-c", script, VALLEYS).strip(), "valleys_flow.png")
        self.assertTrue((self.folder / "out/valleys_flow.png").exists())

    def test_all_parts_state_the_same_version(self) -> None:
        version = subprocess.check_output([os.environ["FLOWBAKE"], "--version"], text=True).split()[1]
        for file in ("python/pyproject.toml", "blender/flowbake_blender/blender_manifest.toml"):
            self.assertIn(f'\nversion = "{version}"', (ROOT / "integrations" / file).read_text())
        self.assertIn(f"({version.replace('.', ', ')})",
                      (ROOT / "integrations/blender/flowbake_blender/__init__.py").read_text())
