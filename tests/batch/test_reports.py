"""The reports, read by real parsers and by Make and Ninja."""

import json
import os
import re
import shutil
import unittest
from xml.etree import ElementTree

from studio import FLOWBAKE, Studio, ramp, slope

ODD_NAME = "<b> & \"c\" 'd' река"
STILL = [{"type": "pattern", "kind": "uniform", "velocity": [0, 0]}]


class Reports(Studio):
    def bake_mixture(self, *flags: str) -> None:
        self.job("a", name=ODD_NAME)
        self.job("deep/b", sources=STILL, canvas={"size": 16}, output={"preview": True})
        self.job("c", sources=slope("<script>.asc"))
        self.bake(*flags, status=1)

    def test_json_has_the_documented_keys(self) -> None:
        self.bake_mixture()
        self.assertEqual(json.loads((self.root / "report.json").read_text())["version"], 1)
        report = self.report()
        for job in report.values():
            self.assertEqual(list(job), ["name", "path", "status", "seconds", "stages", "outputs", "warnings", "error",
                                         "peak_memory_mb", "cpu_seconds", "leftovers", "pruned", "change"])
            self.assertGreater(job["seconds"], 0)
        self.assertEqual(report["a"]["name"], ODD_NAME)
        self.assertEqual({self.root / file for file in report["a"]["outputs"]}, set(self.out.iterdir()))
        self.assertEqual(len(report["deep/b"]["warnings"]), 1)
        self.assertIn("does not exist", report["c"]["error"])

    def test_junit_and_the_sheet_keep_text_as_text(self) -> None:
        self.bake_mixture("--junit", "junit.xml", "--sheet", "sheet.html")
        suites = ElementTree.parse(self.root / "junit.xml").getroot()
        self.assertEqual((suites.get("tests"), suites.get("failures")), ("3", "1"))
        self.assertEqual([case.get("name") for case in suites.iter("testcase")], [ODD_NAME, "c", "b"])
        self.assertIn("<script>.asc", suites.findtext(".//failure", ""))
        sheet = (self.root / "sheet.html").read_text()
        self.assertEqual(re.findall(r'<article class="(\w+)"', sheet), ["failed", "warned", "clean"])
        self.assertEqual(sheet.count("data:image/jpeg"), 2)
        self.assertNotRegex(sheet, "<script|<b>")

    def test_a_report_replaces_no_input(self) -> None:
        self.job("a")
        self.bake("--junit", "ramp.asc", status=1)
        self.assertEqual((self.root / "ramp.asc").read_text(), ramp())

    def test_shards_hold_each_job_once_and_their_reports_merge(self) -> None:
        for number in range(12):
            self.job(f"a{number}")
        for shard in range(3):
            self.run_program(FLOWBAKE, "bake", "jobs", "--shard", f"{shard}/3", "--report", f"{shard}.json")
        self.assertEqual(sum(len(self.report(f"{shard}.json")) for shard in range(3)), 12)
        self.assertEqual(self.bake("--shard", "1/3", path=str(self.root / "jobs")),
                         dict.fromkeys(self.report("1.json"), "cached"))
        self.run_program(FLOWBAKE, "merge", "0.json", "1.json", "2.json", "--report", "report.json")
        self.assertEqual([job["status"] for job in self.report().values()], ["baked"] * 12)
        self.run_program(FLOWBAKE, "merge", "0.json", "2.json", "ramp.asc", status=1)
        self.assertIn("shard 1/3: its report is missing", self.said)
        self.assertIn("ramp.asc: is not a report", self.said)
        self.run_program(FLOWBAKE, "bake", "jobs", "--shard", "3/3", status=2)

    def check_rebuilds(self, *tool: str) -> None:
        heights = self.write("odd $ #1.asc", ramp())
        base = self.write("base.json", "{}")
        self.job("a", extends="../base.json", sources=slope("../odd $ #1.asc"))

        def runs() -> bool:
            self.run_program(*tool)
            return bool(re.search("baked in|up to date: ", self.printed + self.said))

        self.assertEqual([runs(), runs()], [True, False])
        for file, text in [(heights, ramp(0.2)), (base, '{"finish": {"blur": 0}}')]:
            file.write_text(text)
            later = max(made.stat().st_mtime_ns for made in self.root.rglob("*")) + 1
            os.utime(file, ns=(later, later))
            self.assertEqual([runs(), runs()], [True, False])

    @unittest.skipUnless(shutil.which("make"), "needs make")
    def test_a_name_that_make_cannot_read_costs_no_other_its_rule(self) -> None:
        self.write("x;y=z.asc", ramp())
        self.job("a")
        self.job("b", name="semi;colon")
        self.job("c", sources=slope("../x;y=z.asc"))
        self.bake("--depfile", "jobs.d")
        self.write("Makefile", "jobs/out/a_flow.png jobs/out/c_flow.png:\n\t@echo bake $@\ninclude jobs.d\n")
        self.run_program("make", "-s", "jobs/out/a_flow.png", "jobs/out/c_flow.png")
        self.assertEqual(self.printed, "bake jobs/out/c_flow.png\n")
        self.run_program("make", "-s", "-W", "jobs/../ramp.asc", "jobs/out/a_flow.png")
        self.assertEqual(self.printed, "bake jobs/out/a_flow.png\n")

    @unittest.skipUnless(shutil.which("ninja"), "needs ninja")
    def test_ninja_follows_the_depfile(self) -> None:
        self.write("build.ninja", f"""rule bake
  command = '{FLOWBAKE}' bake $in --depfile $out.d --depfile-target $out
  depfile = $out.d
  deps = gcc
  restat = 1
build jobs/out/a_flow.png: bake jobs/a.flow.json
""")
        self.check_rebuilds("ninja")

    @unittest.skipUnless(shutil.which("make"), "needs make")
    def test_make_follows_the_depfile(self) -> None:
        self.write("Makefile", f"jobs/out/a_flow.png:\n\t'{FLOWBAKE}' bake jobs --depfile a.d\n-include a.d\n")
        self.check_rebuilds("make")
