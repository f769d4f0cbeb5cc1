"""What one job can do to a night: crash, hang, fill the memory, or meet a log that nobody reads."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

from studio import FLOWBAKE, Studio, contents, curl, ramp, slope, wait_until

MB = 1 << 20


def proc(process: int, name: str) -> str:
    try:
        return Path(f"/proc/{process}/{name}").read_text()
    except OSError:
        return ""


def state_and_parent(process: int) -> list[str]:
    return proc(process, "stat").rpartition(") ")[2].split()[:2] or ["Z", "0"]


def children_of(process: int) -> list[int]:
    numbers = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [number for number in numbers if state_and_parent(number)[1] == str(process)]


def is_alive(process: int) -> bool:
    return state_and_parent(process)[0] != "Z"


def open_files(process: int) -> list[str]:
    try:
        return [os.readlink(file) for file in Path(f"/proc/{process}/fd").iterdir()]
    except OSError:
        return []


def memory_of(run: int) -> int:
    """Of a run and its workers, with the pages that they share counted once."""
    lines = [line for process in [run, *children_of(run)] for line in proc(process, "smaps_rollup").splitlines()]
    return sum(int(line.split()[1]) << 10 for line in lines if line.startswith("Pss:"))


class Workers(Studio):
    def hanging_job(self, stem: str) -> None:
        """GDAL waits for good to open its side file."""
        self.write(f"{stem}.asc", ramp())
        os.mkfifo(self.root / f"{stem}.prj")
        self.job(stem, sources=slope(f"../{stem}.asc"), output={"dir": stem})

    def worker_on(self, run: int, folder: str) -> int:
        """The one that holds the claim on a job's output folder."""
        found: list[int] = []

        def look() -> list[int]:
            found.extend(each for each in children_of(run) if f"/jobs/{folder}/" in "".join(open_files(each)))
            return found

        wait_until(look)
        return found[0]

    def test_a_stormy_night_fails_only_the_jobs_that_were_struck(self) -> None:
        for seed in range(48):
            self.job(f"a{seed:02}", sources=curl(seed), canvas={"size": 192}, output={"dir": f"out/a{seed:02}"})
        self.bake("--no-cache")
        calm = contents(self.out)
        self.out.rename(self.root / "calm")
        self.hanging_job("a10_hangs")
        self.job("a20_greedy", sources=curl(), canvas={"size": 12000}, output={"dir": "greedy"})

        run = self.start("--timeout", "15", "--max-memory", "400", "--report", "report.json", "--junit", "junit.xml",
                         "--sheet", "sheet.html", "--depfile", "deps.d")
        chance = random.Random(1)
        causes = {signal.SIGKILL: "was killed (signal 9", signal.SIGSEGV: "crashed (signal 11"}
        struck: dict[str, signal.Signals] = {}
        workers = set()
        while run.poll() is None:
            for worker in children_of(run.pid):
                workers.add(worker)
                if len(struck) >= 8 or chance.random() < 0.5:
                    continue
                try:
                    os.kill(worker, signal.SIGSTOP)  # so that it is known which job is hit
                    wait_until(lambda: state_and_parent(worker)[0] in "TZ")
                    jobs = [file.split("/")[-2] for file in open_files(worker) if "/jobs/out/" in file]
                    if jobs:
                        struck[jobs[0]] = chance.choice(list(causes))
                        os.kill(worker, struck[jobs[0]])
                    os.kill(worker, signal.SIGCONT)
                except ProcessLookupError:
                    pass
            time.sleep(0.02)
        self.assertEqual(run.returncode, 1)
        self.assertEqual([worker for worker in workers if is_alive(worker)], [])

        report = self.report()
        self.assertEqual(len(struck), 8)
        expected = {name: causes[cause] for name, cause in struck.items()}
        expected |= {"a10_hangs": 'timed out in the stage "read"', "a20_greedy": "ran out of memory in the stage"}
        self.assertEqual({name for name, job in report.items() if job["status"] != "baked"}, set(expected))
        for name, cause in expected.items():
            self.assertRegex(report[name]["error"], r'stage "\w+"|before its first stage')
            self.assertIn(cause, report[name]["error"])
        made = contents(self.out)
        self.assertEqual([name for name in made if made[name] != calm.get(name)], [])
        self.assertEqual([name for name in calm if name not in made and name[:3] not in struck], [])
        self.assertEqual(ElementTree.parse(self.root / "junit.xml").getroot().get("failures"), "10")
        self.assertEqual((self.root / "sheet.html").read_text().count("<article"), 50)
        self.assertEqual((self.root / "deps.d").read_text().count("_flow.png"), 40)
        self.assertEqual(list(self.root.rglob(".flowbake-*")), [])

    def test_workers_are_few_and_live_long(self) -> None:
        for seed in range(20):
            self.job(f"a{seed}", sources=curl(seed), canvas={"size": 64})
        for path, most in [("jobs", 2), ("jobs/a0.flow.json", 0)]:
            run = self.start("--threads", "2", "--force", path=path)
            workers = set()
            while run.poll() is None:
                workers.update(children_of(run.pid))
            self.assertEqual(run.returncode, 0)
            self.assertEqual(len(workers), min(most, len(os.sched_getaffinity(0))))

    def test_no_worker_outlives_the_run(self) -> None:
        self.hanging_job("a")
        self.job("b")
        for stop in (signal.SIGKILL, signal.SIGTERM):
            run = self.start()
            worker = self.worker_on(run.pid, "a")
            os.kill(worker, signal.SIGSTOP)
            run.send_signal(stop)
            run.wait()
            wait_until(lambda: not is_alive(worker))
        self.assertEqual(list(self.root.glob("jobs/*/.flowbake-*")), [])

    def test_a_timeout_stops_one_job_alone_and_keeps_its_outputs(self) -> None:
        self.hanging_job("a")
        (self.root / "a.prj").rename(self.root / "pipe")
        self.bake("--timeout", "100")
        before = contents(self.root / "jobs/a")
        (self.root / "pipe").rename(self.root / "a.prj")
        self.assertEqual(self.bake("--timeout", "2.5", "--force", status=1), {"a": "failed"})
        self.assertIn("--timeout allows 2.5 s", self.said)
        self.assertEqual(contents(self.root / "jobs/a"), before)
        for wrong in ("0", "-1", "nan", "soon"):
            self.run_program(FLOWBAKE, "bake", "jobs", "--timeout", wrong, status=2)

    def test_jobs_that_fit_only_alone_are_baked_within_the_bound(self) -> None:
        for name in "ab":
            self.job(name, sources=curl(), canvas={"size": 1536, "wrap": True}, obstacles=[{"circle": [50, 50, 5]}])
        self.bake("--no-cache", "--threads", "1")
        need = max(job["peak_memory_mb"] for job in self.report().values())
        self.assertGreater(need, 100)
        self.assertGreater(self.report()["a"]["cpu_seconds"], 0.1)
        calm = contents(self.out)
        bound = int(need * 1.3)
        run = self.start("--no-cache", "--max-memory", str(bound))
        peak = 0
        while run.poll() is None:
            peak = max(peak, memory_of(run.pid))
            time.sleep(0.005)
        self.assertEqual(run.returncode, 0)
        self.assertLess(peak, bound * MB * 1.1)  # the run's own libraries come on top
        self.assertEqual(contents(self.out), calm)
        if len(os.sched_getaffinity(0)) > 1:
            self.assertIn("will be baked alone", (self.root / "log").read_text())

    def test_a_tight_address_space_still_gives_a_report(self) -> None:
        self.job("a")
        self.job("b", sources=curl(), canvas={"size": 4096})

        def limited(mebibytes: int) -> list[str]:
            return ["sh", "-c", f'ulimit -v {mebibytes << 10} && exec "$@"', "sh", FLOWBAKE]

        loading = (size for size in range(100, 600, 4)
                   if subprocess.run([*limited(size), "--version"], capture_output=True, check=False).returncode == 0)
        least = next(loading, None) or self.skipTest("the program does not load under ulimit -v")
        for spare in range(0, 100, 8):
            (self.root / "report.json").unlink(missing_ok=True)
            self.run_program(*limited(least + spare), "bake", "jobs", "--report", "report.json", status=1)
            if spare >= 16:  # with less, not even the jobs can be listed
                self.assertIn("memory", self.report()["b"]["error"])

    def test_a_log_that_nobody_reads_stops_nothing(self) -> None:
        for number in range(120):
            self.job(f"{number:03}{'long' * 45}")
        for is_closed in (True, False):
            with subprocess.Popen([FLOWBAKE, "bake", "jobs", "--force", "--explain", "--report", "report.json"],
                                  cwd=self.root, env=self.environment, stderr=subprocess.PIPE) as run:
                assert run.stderr
                run.stderr.readline()
                if is_closed:
                    run.stderr.close()
                self.assertEqual(run.wait(200), 0)
            self.assertEqual([job["status"] for job in self.report().values()], ["baked"] * 120)
            (self.root / "report.json").unlink()
