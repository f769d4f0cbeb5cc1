"""A release may add keys, flags and members of presets and reports. It drops none, and changes no result unawares."""

import json
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inputs import HERE
from release import JOBS, bake, flowbake, interface


def expected(name: str) -> Any:
    return json.loads((HERE / f"expected/{name}.json").read_text(encoding="utf-8"))


def departures(old: Any, new: Any, place: str = "") -> Iterator[str]:
    """Where `new` has lost or changed something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from departures(old[key], new[key], f"{place}/{key}") if key in new else [f"{place}/{key} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new)):
            yield from departures(before, after, f"{place}/{index}")
    elif old != new:
        yield f"{place}\n  was {old}\n  is  {new}"


class Released(unittest.TestCase):
    folder: Path
    results: dict[str, Any]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.results = bake(JOBS, cls.folder)

    def assert_keeps(self, old: Any, new: Any) -> None:
        if found := list(departures(old, new)):
            self.fail("\n".join(["", *found]))

    def test_jobs_give_what_they_gave(self) -> None:
        self.expect_as_released([name for name in JOBS if name != "formats_astc"])

    def test_astc_gives_what_it_gave(self) -> None:
        self.expect_as_released(["formats_astc"])

    def expect_as_released(self, names: list[str]) -> None:
        for name in names:
            with self.subTest(name):
                error = self.results[name]["report"]["error"]
                if error and "this build cannot" in error:
                    self.skipTest(error)
                self.assertIsNone(error)
                self.assert_keeps(expected(name), self.results[name])

    def test_no_key_value_or_flag_is_dropped(self) -> None:
        now = interface()
        for part, names in expected("interface").items():
            self.assertEqual(set(names) - set(now[part]), set(), part)

    def test_check_reads_a_stored_preset(self) -> None:
        done = flowbake("check", "old_flow.png", "--json", folder=self.folder)
        self.assert_keeps({"preset": "old.material.json", "faults": 0, "size": [32, 16]}, json.loads(done.stdout))
        self.assertEqual(done.returncode, 0)

    def test_merge_reads_a_stored_report(self) -> None:
        done = flowbake("merge", "old_report.json", folder=self.folder)
        stored = json.loads((self.folder / "old_report.json").read_text(encoding="utf-8"))
        self.assert_keeps(stored, json.loads(done.stdout))
        self.assertEqual(done.returncode, 1)  # one of its jobs failed

    def test_a_wrong_command_line_ends_with_2(self) -> None:
        self.assertEqual(flowbake("bake", "--no-such-flag").returncode, 2)
