"""What is particular to Windows, on the unpacked flowbake.exe that FLOWBAKE_EXE names, under Wine."""

import json
import os
import shutil
import signal
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any

import examples

EXE = Path(os.environ["FLOWBAKE_EXE"])
PREFIX = Path(os.environ["WINEPREFIX"])
SMALL = ["--size", "64", "--set", "output.preview=false"]
SLOW = {"sources": [{"type": "pattern", "kind": "curl"}], "canvas": {"size": 8192},
        "obstacles": [{"circle": [50, 50, 9]}]}


class Zip(examples.Download):
    def start(self, *words: str | Path, **environment: str) -> subprocess.Popen[str]:
        child = subprocess.Popen(["wine", EXE, *words], cwd=self.folder, env=os.environ | environment, encoding="utf-8",
                                 stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def flowbake(self, *words: str | Path, status: int = 0, **environment: str) -> str:
        child = self.start(*words, **environment)
        said = child.communicate(timeout=600)[0]
        self.assertEqual(child.returncode, status, said)
        return said

    def job(self, file: str, **keys: Any) -> None:
        (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / file).write_text(json.dumps({"sources": [{"type": "pattern", "kind": "curl"}], **keys}))

    def link(self, device: str, target: Path) -> None:
        link = PREFIX / "dosdevices" / device
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
        self.addCleanup(link.unlink)

    def test_it_bakes_every_example_and_needs_only_windows(self) -> None:
        self.flowbake("bake", EXE.parent / "examples", "-o", "baked", *examples.FLAGS)
        self.expect_the_examples(self.folder / "baked")
        imports = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", EXE], text=True)
        self.assertNotRegex(imports, r"DLL Name: lib")
        self.assertTrue((EXE.parent / "licences/gdal/LICENSE.TXT").is_file())

    def test_paths_of_every_kind_in_arguments_and_in_jobs(self) -> None:
        """Two jobs, so that workers are started with the same arguments."""
        deep = "/".join(["a long name of a folder, in which the letters are many " + letter for letter in "абвгде"])
        (self.folder / "drive").mkdir()
        self.link("q:", self.folder / "drive")
        self.link("unc/server/share", self.folder / "drive")
        places = [("Q:\\", "река 川 🌊"), ("\\\\server\\share\\", "on a share"), ("//server/share/", "slashes"),
                  ("drive\\", "relative"), ("Q:\\", deep), ("\\\\server\\share\\", "shared " + deep),
                  ("\\\\?\\Q:\\", "raw")]
        for start, name in places:
            with self.subTest(start + name):
                here, typed = self.folder / "drive" / name, start + name.replace("/", "\\")
                shutil.copytree(examples.ROOT / "examples/pond/cache", here)
                shutil.copy(examples.ROOT / "examples/ribbon/ribbon.obj", here)
                shutil.copy(examples.ROOT / "examples/rapids/rapids.png", here / "地形.png")
                self.flowbake("bake", typed + "\\地形.png", "-o", typed + "\\", "--format=exr", "--for-level", *SMALL)
                self.assertTrue((here / "地形_terrain.png").exists())
                self.job(f"drive/{name}/a.flow.json", sources=[{"type": "sim", "path": ".\\pond.####.vdb"}])
                stated = "..\\relative" if name == "relative" else typed.removeprefix("\\\\?\\")
                self.job(f"drive/{name}/b.flow.json", sources=[
                    {"type": "flowmap", "path": stated + "\\地形_flow.exr"},
                    {"type": "spline", "path": stated + "\\ribbon.obj", "layer": "Centre", "width": 5},
                    {"type": "spline", "path": stated + "\\地形_rivers.geojson", "crs": "local"}])
                again = ["bake", typed, "-o", typed + "\\out put\\", "--cache", typed + "\\cache", *SMALL]
                self.assertIn("2 baked", self.flowbake(*again))
                self.assertIn("2 cached", self.flowbake(*again))
                self.assertEqual(len(list(here.glob("out put/*"))), 6)

    def test_names_that_collide_or_are_reserved(self) -> None:
        self.job("jobs/a.flow.json", name="Река")
        self.job("jobs/b.flow.json", name="рЕКА", output={"dir": "OUT"})
        self.assertIn("would replace the outputs", self.flowbake("bake", "jobs", status=1))
        for words in (["--set=name=CON"], ["--set=name=lpt1.x"], ["--set=name=a?b"], ["--set=name=ab:c"],
                      ["-o", "aux\\x"]):
            self.assertIn("Windows allows no", self.flowbake("bake", "jobs/a.flow.json", *words, status=1))
        self.assertIn("CON", self.flowbake("bake", "CON", status=1))
        self.assertEqual(len(examples.files_in(self.folder)), 2)

    def test_wildcards_and_the_cache_s_place(self) -> None:
        for name in ("a.png", "b.PNG"):
            shutil.copy(examples.ROOT / "examples/rapids/rapids.png", self.folder / name)
        self.assertIn("2 baked", self.flowbake("bake", "*.png", *SMALL, FLOWBAKE_CACHE=""))
        self.assertIn("2 cached", self.flowbake("bake", "*.png", *SMALL, FLOWBAKE_CACHE=""))
        self.assertTrue(list(PREFIX.glob("drive_c/users/*/AppData/Local/flowbake/cache/records/*")))

    def test_ctrl_c_stops_the_workers_and_leaves_a_report(self) -> None:
        self.job("jobs/a.flow.json", **SLOW)
        child = self.start("bake", "jobs", "--timeout", "600", "--json", "--report", "report.json")
        assert child.stdout
        self.assertIn("progress", child.stdout.readline())
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(30), 130)
        self.assertEqual([str(name) for name in examples.files_in(self.folder)], ["jobs/a.flow.json", "report.json"])

    def test_a_dropped_heightmap_opens_the_editor_in_the_browser(self) -> None:
        browser = self.folder / "xdg-open"  # which is what Wine asks
        browser.write_text(f'#!/bin/sh\necho "$1" >{self.folder}/asked\n')
        browser.chmod(0o755)
        shutil.copy(examples.ROOT / "examples/rapids/rapids.png", self.folder / "my land.png")
        child = self.start("Z:" + str(self.folder / "my land.png").replace("/", "\\"),
                           PATH=f"{self.folder}:{os.environ['PATH']}")
        assert child.stdout
        address = child.stdout.readline().strip()
        self.assertIn(b"Calm", urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read())
        deadline = time.monotonic() + 60
        while not (self.folder / "asked").exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(30), 0)
        self.assertEqual((self.folder / "asked").read_text().strip(), address)
