"""What a night leaves behind: damaged outputs, files no longer written, and water that has moved."""

import base64
import html
import io
import json
import os
import re
import urllib.parse
from typing import Any

from PIL import Image

from studio import FLOWBAKE, Json, Studio, contents, curl, slope


def rivers(*rows: float, speed: float = 1) -> Json:
    lines = [{"points": [[-10, y], [110, y]], "width": 10, "speed": speed} for y in rows]
    return {"sources": [{"type": "spline", "lines": lines}], "canvas": {"size": 400, "bounds": [0, 0, 100, 100]}}


def picture(address: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(address.removeprefix("data:image/png;base64,"))))


class PowerCut(Studio):
    def test_the_next_run_mends_what_is_not_whole(self) -> None:
        self.job("large", sources=curl(), canvas={"size": 1024}, output={"field": True})
        self.job("small", output={"engine": "godot"})
        self.job("sound")
        self.bake()
        whole = contents(self.out)
        for number, name in enumerate(name for name in sorted(whole) if not name.startswith("sound")):
            file = self.out / name
            times = file.stat()
            data = whole[name]
            file.write_bytes([b"", data[:len(data) // 2], bytes(len(data))][number % 3])
            os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
            self.assertEqual([job for job, status in self.bake().items() if status == "baked"], [name[:5]], name)
            self.assertEqual(contents(self.out), whole)
            for each in self.out.iterdir():
                os.utime(each, (1e9, 1e9))
            self.assertEqual(set(self.bake().values()), {"cached"})  # which comes to trust the times of the large ones


class Leftovers(Studio):
    def listed(self, key: str) -> list[str]:
        return sorted(os.path.basename(file) for file in self.report()["a"][key])

    def test_they_are_listed_until_they_are_pruned(self) -> None:
        self.job("a", output={"formats": ["png", "tga", "exr"], "field": True})
        self.bake()
        self.assertEqual(self.listed("leftovers"), [])
        self.write("jobs/out/a_flow.dds", "the user's own")
        self.job("a", output={"field": True})
        self.bake()
        self.job("a")
        self.bake()
        (self.out / "a_flow.tga").write_bytes(b"painted over")
        before = contents(self.out)
        self.assertEqual(self.bake(), {"a": "cached"})
        dropped = sorted(name for name in before if name.endswith((".tga", ".exr", ".tif")))
        self.assertEqual(self.listed("leftovers"), dropped)
        self.assertIn("no longer writes", self.said)
        self.run_program(FLOWBAKE, "bake", "jobs", "--prune", "--dry-run")
        self.assertEqual(contents(self.out), before)

        self.assertEqual(self.bake("--prune"), {"a": "cached"})
        dropped.remove("a_flow.tga")
        self.assertEqual((self.listed("pruned"), self.listed("leftovers")), (dropped, ["a_flow.tga"]))
        self.assertEqual(contents(self.out), {name: data for name, data in before.items() if name not in dropped})

    def test_fewer_tiles_leave_what_a_fresh_bake_would(self) -> None:
        for count in ([4, 2], [2, 1]):
            self.job("a", output={"tiles": {"count": count}, "engine": "unity"})
            self.bake("--prune")
        self.assertIn("a_flow_x3_y1.png", self.listed("pruned"))
        self.assert_as_fresh()

    def test_nothing_is_pruned_that_is_read_or_unrecorded_or_of_a_failed_job(self) -> None:
        self.job("a", output={"field": True, "formats": ["png", "tga"]})
        self.bake()
        before = contents(self.out)
        self.job("a", sources=slope("absent.asc"))
        self.bake("--prune", status=1)
        self.job("a")
        self.bake("--prune", "--no-cache")
        self.assertEqual(contents(self.out).keys(), before.keys())
        self.job("b", sources=[{"type": "flowmap", "path": "out/a_flow.tga"}], output={"dir": "b"})
        self.bake("--prune")
        self.assertIn("a_field.tif", self.listed("pruned"))
        self.assertTrue((self.out / "a_flow.tga").exists())


class Changes(Studio):
    def change_to(self, **keys: Any) -> Any:
        self.job("a", **keys)
        self.bake("--sheet", "sheet.html")
        return self.report()["a"]["change"]

    def test_the_share_that_moved_is_that_of_the_wet_area(self) -> None:
        self.assertIsNone(self.change_to(**rivers(25, 75)))
        self.assertEqual(self.change_to(**rivers(25, 75), finish={"blur": 4})["moved"], 0)

        change = self.change_to(**rivers(25))
        self.assertAlmostEqual(change["dried"], 0.5, delta=0.01)
        self.assertAlmostEqual(change["moved"], 0.5, delta=0.01)
        self.assertIn("50% of its water moved", (self.root / "sheet.html").read_text())
        before, after = picture(change["before"]), picture(change["after"])
        north, south = (before.width // 2, before.height // 4), (before.width // 2, before.height * 3 // 4)
        self.assertEqual({before.getpixel(north), after.getpixel(south)}, {before.getpixel(south)})
        red, green, blue = after.getpixel(north)
        self.assertGreater(red, 2 * max(green, blue))

        self.assertAlmostEqual(self.change_to(**rivers(25, 50, 75))["flooded"], 2 / 3, delta=0.01)
        self.assertAlmostEqual(self.change_to(**rivers(25, 50, 75, speed=2))["redirected"], 1, delta=0.03)
        half = rivers(25, 50, 75, speed=2) | {"canvas": {"size": 400, "bounds": [0, 0, 50, 100]}}
        self.assertAlmostEqual(self.change_to(**half)["dried"], 0.5, delta=0.05)
        self.assertIsNone(self.change_to(**half))

    def test_a_merged_sheet_keeps_the_date_the_pictures_and_working_links(self) -> None:
        name = "javascript:a #1 & 100% \"река\""
        self.change_to(**rivers(25), name=name)
        self.change_to(**rivers(75), name=name, output={"preview": True})
        self.run_program(FLOWBAKE, "merge", "report.json", "--sheet", "pages/sheet.html")
        sheet = (self.root / "pages/sheet.html").read_text()
        self.assertIn(json.loads((self.root / "report.json").read_text())["started"][:10], sheet)
        self.assertIn(str(self.root.resolve() / "jobs"), sheet)
        self.assertEqual(sheet.count("data:image/png"), 2)
        links = [urllib.parse.urlsplit(html.unescape(link)) for link in re.findall(r'href="(.*?)"', sheet)]
        self.assertEqual({(link.scheme, link.fragment) for link in links}, {("", "")})
        files = [(self.root / "pages" / urllib.parse.unquote(link.path)).resolve() for link in links]
        self.assertEqual(files[0].name, name + "_preview.html")
        self.assertEqual(set(files), set(self.out.resolve().iterdir()))
