"""Usage: run_group.py MODULE [PROGRAM...]

Runs the tests of a module in the current folder. CTest shows them as skipped if a program or library that they need is
missing, or if any of them skips itself and none fails.
"""

import functools
import importlib
import os
import shutil
import sys
import unittest
from pathlib import Path

SKIPPED = 77  # SKIP_RETURN_CODE in CMakeLists.txt
LIBRARIES = {"numpy", "PIL", "yaml"}


def skip_in_wine(tests: unittest.TestSuite | unittest.TestCase) -> None:
    if isinstance(tests, unittest.TestSuite):
        for each in tests:
            skip_in_wine(each)
        return
    for line in Path(__file__).with_name("downloads").joinpath("skipped_in_wine.txt").read_text().splitlines():
        part, _, needs = line.partition(" ")
        if part in tests.id():
            setattr(tests, "setUp", functools.partial(tests.skipTest, f"needs {needs}"))


def run_group(name: str, programs: list[str]) -> int:
    if missing := [program for program in programs if not shutil.which(program)]:
        print("Skipped: needs", *missing)
        return SKIPPED
    sys.path.insert(0, os.getcwd())
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in LIBRARIES:
            raise
        print("Skipped: needs", error.name)
        return SKIPPED
    tests = unittest.defaultTestLoader.loadTestsFromModule(module)
    if os.environ.get("FLOWBAKE", "").endswith("in-wine.sh"):
        skip_in_wine(tests)
    result = unittest.TextTestRunner(verbosity=2).run(tests)
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(run_group(sys.argv[1], sys.argv[2:]))
