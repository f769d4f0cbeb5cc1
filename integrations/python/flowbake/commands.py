"""The program's commands as functions."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Sequence, Union

from .program import FlowbakeError, Name, run

Job = Union[Mapping[str, Any], Name]

PRESET_ENDING = ".material.json"


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float  # from 0 to 1, within the stage


@dataclass(frozen=True)
class Result:
    name: str
    cached: bool  # it was up to date, and nothing was written
    seconds: float
    outputs: list[Path]
    preset_file: Path | None  # None if only some tiles were asked for
    preset: dict[str, Any]
    warnings: list[str]
    notes: list[str]


def _json_of(value: object) -> str:
    def plain(other: Any) -> object:
        if isinstance(other, Mapping):
            return dict(other)
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)  # NumPy's values, and paths

    return json.dumps(value, indent=1, ensure_ascii=False, default=plain)


@contextlib.contextmanager
def _words_for(job: Job, folder: Name | None, overrides: Mapping[str, Any] | None) -> Iterator[list[Name]]:
    words: list[Name] = [f"--set={key}={_json_of(value)}" for key, value in (overrides or {}).items()]
    if not isinstance(job, Mapping):
        yield [*words, *(["--paths-from", os.path.abspath(folder)] if folder else []), os.path.abspath(job)]
        return
    with tempfile.TemporaryDirectory(prefix="flowbake-") as scratch:
        file = Path(scratch, "flowmap.flow.json")
        file.write_text(_json_of(job), encoding="utf-8")
        yield [*words, "--paths-from", os.path.abspath(folder or os.curdir), file]


def bake(job: Job, *, output: Name | None = None, folder: Name | None = None,
         overrides: Mapping[str, Any] | None = None, flags: Sequence[Name] = (),
         progress: Callable[[Progress], object] | None = None, cancel: threading.Event | None = None,
         program: Name | None = None) -> Result:
    """Bakes one job: a dict, a job file or a bare input.

    A dict's relative paths start at `folder`, or else the current folder. `overrides` sets keys such as "canvas.size",
    and `flags` are any of `flowbake bake`. Raises FlowbakeError; or Cancelled, soon after `cancel` is set.
    """
    results: list[dict[str, Any]] = []
    notes: list[str] = []

    def hear(line: str) -> None:
        event = json.loads(line)
        if event["event"] == "progress" and progress:
            progress(Progress(event["stage"], event["done"]))
        elif event["event"] == "note":
            notes.append(event["text"])
        elif event["event"] == "result":
            results.append(event)

    with _words_for(job, folder, overrides) as words:
        place = ["-o", os.path.abspath(output)] if output else []
        failure = run(program, ["bake", "--json", "--quiet", *words, *place, *flags], hear, cancel)
    if failure:
        raise failure
    if len(results) != 1:
        raise FlowbakeError(f"{job} gave {len(results)} jobs. Bake one at a time, to get the result of each.")
    (result,) = results
    outputs = [Path(file).absolute() for file in result["outputs"]]
    preset_file = next((file for file in outputs if file.name == result["name"] + PRESET_ENDING), None)
    preset = json.loads(preset_file.read_text(encoding="utf-8")) if preset_file else {}
    return Result(result["name"], result["status"] == "cached", result["seconds"], outputs, preset_file, preset,
                  result["warnings"], notes)


def _answer(program: Name | None, arguments: Sequence[Name]) -> dict[str, Any]:
    lines: list[str] = []
    failure = run(program, [*arguments, "--json"], lines.append)
    if failure and not lines:  # `check` also fails when it has found a fault
        raise failure
    answer: dict[str, Any] = json.loads("".join(lines))
    return answer


def inspect(job: Job, *, folder: Name | None = None, overrides: Mapping[str, Any] | None = None,
            program: Name | None = None) -> dict[str, Any]:
    """What an input, or a job's inputs, hold and how they will be read."""
    with _words_for(job, folder, overrides) as words:
        return _answer(program, ["inspect", *words])


def check(texture: Name, *, program: Name | None = None) -> dict[str, Any]:
    """The faults of any tool's flowmap, and advice. Only a texture that cannot be read raises FlowbakeError."""
    return _answer(program, ["check", os.path.abspath(texture)])
