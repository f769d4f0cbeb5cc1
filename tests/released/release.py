"""Usage: FLOWBAKE=build/flowbake python3 tests/released/release.py NAME...

Records in expected/NAME.json what the program now gives for jobs/NAME.flow.json. The name `interface` stands for the
schema's keys and the flags. Record again only a result that has improved, in a commit that says why.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from contents import contents
from inputs import HERE, make_inputs

PROGRAM = Path(os.environ["FLOWBAKE"]).resolve()
JOBS = sorted(file.name.removesuffix(".flow.json") for file in HERE.glob("jobs/*.flow.json"))


def flowbake(*words: str, folder: Path = HERE) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *words], cwd=folder, capture_output=True, encoding="utf-8", check=False)


def bake(names: list[str], folder: Path) -> dict[str, Any]:
    """Each job's report, less its times and memory, and what its files hold."""
    make_inputs(folder)
    jobs = [f"{name}.flow.json" for name in names]
    done = flowbake("bake", *jobs, "--no-cache", "--report", "report.json", folder=folder)
    assert done.returncode in (0, 1), done.stderr
    text = (folder / "report.json").read_text(encoding="utf-8")
    reports = json.loads(text.replace(f"{folder.resolve().as_posix()}/", ""))["jobs"]
    held = contents([folder / output for report in reports for output in report["outputs"]])
    results = {}
    for report in reports:
        measures = [report.pop(key) for key in ("seconds", "cpu_seconds", "peak_memory_mb")]
        assert all(measure >= 0 for measure in [*measures, *report.pop("stages").values()])
        report["outputs"].sort()
        files = {Path(output).name: held[folder / output] for output in report["outputs"]}
        results[report["name"]] = {"report": report, "files": files}
    return results


def accepted(root: Any, node: Any, key: str) -> Iterator[str]:
    """Every key of a schema, with each type and each named value that it takes."""
    if "$ref" in node:
        target = root
        for part in node["$ref"].split("/")[1:]:
            target = target[part]
        yield from accepted(root, target, key)
    if "type" in node:
        yield f"{key}: {node['type']}"
    for value in [node["const"]] if "const" in node else node.get("enum", []):
        yield f"{key} = {value}"
    for choice in node.get("anyOf", []) + node.get("oneOf", []) + node.get("allOf", []):
        yield from accepted(root, choice, key)
    if "items" in node:
        yield from accepted(root, node["items"], f"{key}[]")
    members = node.get("properties", {})
    if "const" in members.get("type", {}):
        key += f"({members['type']['const']})"
    for name, member in members.items():
        yield from accepted(root, member, f"{key}.{name}")


def interface() -> dict[str, list[str]]:
    schema = json.loads(flowbake("schema").stdout)
    found = {"job": sorted(set(accepted(schema, schema, "job")))}
    for command in ("", "bake", "inspect", "merge", "check", "schema"):
        options = re.findall(r"^ +(-[-\w]+(?:, ?-[-\w]+)*)", flowbake(*command.split(), "--help").stdout, re.MULTILINE)
        found[f"flowbake {command}".strip()] = sorted(flag for option in options for flag in re.split(", ?", option))
    return found


def record(names: list[str]) -> None:
    results: dict[str, Any] = {"interface": interface()} if "interface" in names else {}
    if jobs := [name for name in names if name != "interface"]:
        with tempfile.TemporaryDirectory() as folder:
            results |= bake(jobs, Path(folder))
    for name, result in results.items():
        if error := result.get("report", {}).get("error"):
            sys.exit(error)
        text = json.dumps(result, indent=1)
        short_lists = re.sub(r"\[[-+.,\de\s]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text)
        (HERE / f"expected/{name}.json").write_text(short_lists + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    record(sys.argv[1:])
