"""A nightly run in which nothing changed, and small jobs side by side."""
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

from measure import BUILD, WORK, Bench, Run, Word, compare, run_once, show, terrain

ROOT = WORK / "batch"
NO_PREVIEWS = ("--set", "output.preview=false")


def write_jobs(count: int) -> Path:
    """Each drains a 256² terrain file of its own."""
    folder = ROOT / f"jobs_{count}"
    folder.mkdir(parents=True)
    (ROOT / "studio.json").write_text(json.dumps({"material": {"tile_size": 8}}))
    for number in range(count):
        shutil.copy(terrain(256), folder / f"{number}.tif")
        source = {"type": "terrain", "path": f"{number}.tif", "rain": 10 + number / 100}
        (folder / f"{number}.flow.json").write_text(json.dumps({"extends": "../studio.json", "sources": [source]}))
    return folder


def bake(jobs: Path, place: str, *flags: Word) -> Run:
    return run_once(BUILD / "flowbake", "bake", jobs, "-o", f"{place}/out", "--cache", f"{place}/cache", "--report",
                    f"{place}/report.json", *flags)


def twice(label: str, jobs: Path, *flags: Word) -> float:
    """The second run's share of the first one's time, in per cent."""
    with tempfile.TemporaryDirectory(dir=ROOT) as place:
        first, again = bake(jobs, place, *flags), bake(jobs, place, *flags)
    assert "0 baked" in again.output
    show(f"{label}, first run (once)", first)
    show(f"{label}, unchanged (once)", again)
    return 100 * again.seconds / first.seconds


def flush_copies(folder: Path) -> Run:
    copies = Path(shutil.copytree(folder, ROOT / "copies"))
    start = time.perf_counter()
    for file in copies.iterdir():
        with file.open("rb") as stream:
            os.fsync(stream.fileno())
    return Run(time.perf_counter() - start, 0, "")


def run(bench: Bench) -> None:
    shutil.rmtree(ROOT, ignore_errors=True)
    jobs = write_jobs(200)
    # Without previews, the work that jobs cannot share counts for most.
    flags: list[Word] = ["bake", jobs, "--force", "-o", ROOT / "out", "--cache", ROOT / "cache", "--quiet", *NO_PREVIEWS]
    commands = {f"200 jobs of 256², no previews, {threads} thread(s)": [BUILD / "flowbake", *flags, "--threads", threads]
                for threads in (1, 2)}
    if earlier := os.environ.get("FLOWBAKE_EARLIER"):
        commands["the same on 2 threads, by FLOWBAKE_EARLIER"] = [earlier, *flags, "--threads", 2]
    one, two, *before = bench.in_turn(commands)
    compare("one / two", one, two)
    compare("this build / FLOWBAKE_EARLIER", two, before[0] if before else None)
    show("flushing their outputs one by one, which no bake does", flush_copies(ROOT / "out"))

    jobs = write_jobs(1000)
    share = twice("1,000 jobs of 256²", jobs)
    print(f"  {'unchanged / first':<58}{share:8.2f} %")
    share = twice("the same with no previews", jobs, *NO_PREVIEWS)
    print(f"  {'unchanged / first':<58}{share:8.2f} %")
    shutil.rmtree(ROOT)
