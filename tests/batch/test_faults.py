"""Kills, full disks, two runs at once and Ctrl-C."""

import random
import signal
import time

from studio import FLOWBAKE, Studio, contents, curl, wait_until

JOBS = 6


class Faults(Studio):
    def write_jobs(self) -> None:
        for seed in range(JOBS):
            self.job(f"a{seed}", sources=curl(seed), canvas={"size": 64}, output={"field": True})

    def version(self, number: int) -> list[str]:
        """Flags under which every output differs from that of another version."""
        return ["--size", str(64 + number)]

    def outputs_of_versions(self) -> list[dict[str, bytes]]:
        for number in range(2):
            self.bake("--no-cache", "-o", f"version{number}", *self.version(number))
        return [contents(self.root / f"version{number}") for number in range(2)]

    def hidden(self) -> list[str]:
        return [file.name for file in self.out.glob(".*")]

    def test_kills_at_random_moments_damage_no_output(self) -> None:
        self.write_jobs()
        versions = self.outputs_of_versions()
        self.bake(*self.version(0))
        span = sum(job["seconds"] for job in self.report().values())
        chance = random.Random(1)
        kills = kills_with_leftovers = 0
        for turn in range(1000):
            number = chance.randrange(2)
            earlier = set(self.hidden())
            child = self.start("--report", "report.json", *self.version(number), *["--force"] * (turn % 2))
            # Loading the program takes longer than these jobs, so the clock starts with the first.
            wait_until(lambda: set(self.hidden()) - earlier or child.poll() is not None)
            time.sleep(chance.uniform(0, span / 2))
            child.kill()
            kills += child.wait() == -signal.SIGKILL
            kills_with_leftovers += any(name.endswith(".tmp") for name in self.hidden())
            for name in versions[0]:
                self.assertIn((self.out / name).read_bytes(), (versions[0][name], versions[1][name]), name)
            self.assertEqual(len(self.report()), JOBS)
            if turn % 5 == 0:
                self.bake(*self.version(number))
                self.assertEqual(contents(self.out), versions[number])
            if kills >= 60:
                break
        self.assertGreaterEqual(kills, 60)
        self.assertGreater(kills_with_leftovers, 0)
        self.bake("--force")
        self.assertEqual(list(self.root.rglob(".flowbake-*")), [])

    def test_the_next_run_repairs_a_half_updated_set(self) -> None:
        self.write_jobs()
        versions = self.outputs_of_versions()
        self.bake(*self.version(0))
        (self.out / "a3_flow.png").write_bytes(versions[1]["a3_flow.png"])
        self.write("jobs/out/.flowbake-0123456789abcdef-1.tmp", "half")
        self.assertEqual([job for job, status in self.bake(*self.version(0)).items() if status == "baked"], ["a3"])
        self.assertEqual(contents(self.out), versions[0])

    def test_a_full_disk_leaves_the_old_outputs(self) -> None:
        self.write_jobs()
        self.bake()
        before = contents(self.out)
        for field in ("true", "false"):  # GDAL writes the field, and we the rest
            self.run_program("sh", "-c", 'ulimit -f 16 && exec "$@"', "sh", FLOWBAKE, "bake", "jobs", "--size", "256",
                             "--set", f"output.field={field}", status=1)
            self.assertEqual(self.said.count("Check that the disk is not full"), JOBS)
            self.assertEqual(contents(self.out), before)
        self.assertEqual(list(self.root.rglob(".flowbake-*")), [])
        self.assertEqual(set(self.bake().values()), {"cached"})

    def test_runs_at_once_never_mix_the_files_of_a_job(self) -> None:
        self.write_jobs()
        versions = self.outputs_of_versions()
        for _ in range(5):
            children = [self.start("--force", *self.version(run % 2)) for run in range(3)]
            self.assertEqual([child.wait() for child in children], [0, 0, 0])
            made = contents(self.out)
            self.assertEqual(made.keys(), versions[0].keys())
            for seed in range(JOBS):
                own = {(name, data) for name, data in made.items() if name.startswith(f"a{seed}")}
                self.assertTrue(any(own <= version.items() for version in versions))
            self.bake(*self.version(0))
            self.assertEqual(contents(self.out), versions[0])

    def test_a_run_leaves_the_temporary_files_of_a_living_one(self) -> None:
        self.job("a", sources=curl(), canvas={"size": 1024}, output={"field": True})
        self.write("other.json", '{"sources": [{"type": "terrain", "method": "slope", "path": "ramp.asc"}]}')
        child = self.start()
        wait_until(lambda: list(self.out.glob(".*.tmp")))
        child.send_signal(signal.SIGSTOP)
        self.bake("-o", "jobs/out", path="other.json")
        child.send_signal(signal.SIGCONT)
        self.assertEqual(child.wait(), 0)

    def test_an_interrupt_stops_a_job_midway_and_still_reports(self) -> None:
        self.job("a")
        self.job("b", sources=curl(), canvas={"size": 2048}, output={"field": True})
        self.job("c")
        for stop in (signal.SIGINT, signal.SIGTERM):
            child = self.start("--threads", "1", "--report", "report.json")
            wait_until(lambda: len(list(self.out.glob("a*"))) == 3 and list(self.out.glob(".*.tmp")))
            child.send_signal(stop)
            self.assertEqual(child.wait(), 128 + stop)
            report = self.report()
            self.assertEqual(report["a"]["status"], "baked" if stop == signal.SIGINT else "cached")
            self.assertIn("interrupted", report["b"]["error"])
            self.assertIn("interrupted", report["c"]["error"])
            self.assertEqual(sorted(contents(self.out)), ["a.material.json", "a_aux.png", "a_flow.png"])
