"""Runs the suite_*.py files of this folder."""
import argparse
import importlib
import os

from measure import HERE, Bench


def main() -> None:
    suites = sorted(path.stem.removeprefix("suite_") for path in HERE.glob("suite_*.py"))
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--runs", type=int, default=5, help="of each command; the median counts")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(suites):
        parser.error(f"no suite is named {', '.join(sorted(unknown))}")
    bench = Bench(arguments.runs)
    print(f"{os.cpu_count()} cores; wall time and peak memory of the median of {bench.runs} runs")
    for name in arguments.suites or suites:
        print(f"\n{name}")
        importlib.import_module(f"suite_{name}").run(bench)


main()
