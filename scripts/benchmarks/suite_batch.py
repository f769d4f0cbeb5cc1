"""A nightly run in which nothing changed, and small jobs side by side."""
import json
import shutil
from pathlib import Path

from measure import BUILD, WORK, Bench, Run, Word, compare, run_once, show, terrain

ROOT = WORK / "batch"


def write_jobs(count: int) -> Path:
    """Each drains a 256² terrain file of its own. Previews would take most of the time, so there are none."""
    folder = ROOT / f"jobs_{count}"
    folder.mkdir(parents=True)
    (ROOT / "studio.json").write_text(json.dumps({"output": {"preview": False}}))
    for number in range(count):
        shutil.copy(terrain(256), folder / f"{number}.tif")
        source = {"type": "terrain", "path": f"{number}.tif", "rain": 10 + number / 100}
        (folder / f"{number}.flow.json").write_text(json.dumps({"extends": "../studio.json", "sources": [source]}))
    return folder


def bake(jobs: Path, *flags: Word) -> Run:
    return run_once(BUILD / "flowbake", "bake", jobs, "-o", ROOT / "out", "--cache", ROOT / "cache", "--report",
                    ROOT / "report.json", *flags)


def first_bake(jobs: Path, *flags: Word) -> Run:
    for folder in ("out", "cache"):
        shutil.rmtree(ROOT / folder, ignore_errors=True)
    return bake(jobs, *flags)


def run(bench: Bench) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    jobs = write_jobs(1000)
    first = first_bake(jobs)
    show("1,000 jobs of 256², first run (once)", first)
    again = bake(jobs)
    assert "0 baked, 1000 cached" in again.output
    show("the same again (once)", again)
    print(f"  {'again / first (target: under 2%)':<58}{100 * again.seconds / first.seconds:8.2f} %")

    jobs = write_jobs(200)
    one, two = (min((first_bake(jobs, "--threads", threads) for _ in range(bench.runs)), key=lambda run: run.seconds)
                for threads in (1, 2))
    show("200 jobs, one thread", one)
    show("200 jobs, two threads", two)
    compare("one / two (target: at least 1.7)", one, two)
    shutil.rmtree(ROOT)
