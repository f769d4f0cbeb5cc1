"""Whatever the schema allows is baked soundly, or refused in words. FLOWBAKE_SEED draws other jobs."""

import json
import os
import re
import shutil

from random_jobs import Drawer, write_inputs
from studio import FLOWBAKE, Studio, contents

JOBS = 300
SEED = int(os.environ.get("FLOWBAKE_SEED", "0"))
NOT_FINITE = r"(?i)(?<![\w.])-?(nan|inf)\b(?!\()"
LOST_NUMBER = r'(?<!"speed": )(?<!"mask": )\bnull\b'  # as JSON has NaN; those two name a channel, or none
TEXTS = (".json", ".geojson", ".mat", ".prefab", ".tres", ".tscn")


class RandomJobs(Studio):
    def baked(self) -> set[str]:
        self.bake("--timeout", "8", status=1)
        for name, job in self.report().items():
            with self.subTest(name, job=(self.root / f"jobs/{name}.flow.json").read_text()):
                self.assertNotRegex(job["error"] or "", r"crashed|killed|out of memory|[^.?]\Z")
                self.assertNotRegex(" ".join([job["error"] or "", *job["warnings"]]), NOT_FINITE)
            # A river a nanometre wide or a million kilometres long may take minutes.
            if "timed out" in (job["error"] or ""):
                self.slow.add(name)
                (self.root / f"jobs/{name}.flow.json").unlink()
        self.assertLess(len(self.slow), JOBS / 20)
        return {name for name, job in self.report().items() if job["status"] != "failed"}

    def test_no_crash_no_value_that_is_not_finite_and_no_difference_from_the_cache(self) -> None:
        self.run_program(FLOWBAKE, "schema")
        for seed in range(SEED * JOBS, (SEED + 1) * JOBS):
            self.write(f"jobs/j{seed}.flow.json", json.dumps(Drawer(json.loads(self.printed), seed).job()))
        write_inputs(self.root / "jobs")
        self.slow: set[str] = set()
        sound = self.baked()
        self.assertGreater(len(sound), JOBS / 2)
        fresh = contents(self.out)
        warnings = {name: self.report()[name]["warnings"] for name in sound}

        texts = {name: data.decode() for name, data in fresh.items() if name.endswith(TEXTS)}
        self.assertEqual([name for name, text in texts.items() if re.search(f"{NOT_FINITE}|{LOST_NUMBER}", text)], [])
        fields = [str(self.out / name) for name in fresh if "_field" in name]
        self.run_program("oiiotool", "--no-autopremult", "--stats", *fields)
        counts = re.findall(r"(?:Nan|Inf)Count: (.*)", self.printed)
        self.assertEqual(len(counts), 2 * len(fields))
        self.assertEqual([fields[i // 2] for i, each in enumerate(counts) if set(each.split()) != {"0"}], [])

        shutil.rmtree(self.out)
        self.assertEqual(self.baked(), sound := sound - self.slow)
        self.assertGreater(sum("cache" in self.report()[name]["stages"] for name in sound), len(sound) * 0.9)
        again = contents(self.out)
        self.assertEqual([name for name in fresh | again if fresh.get(name) != again.get(name)
                          and re.split("[_.]", name)[0] not in self.slow], [])
        self.assertEqual([name for name in sound if self.report()[name]["warnings"] != warnings[name]], [])
