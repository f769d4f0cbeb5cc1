"""Finding and running the program."""

from __future__ import annotations

import os
import queue
import shutil
import subprocess
import tempfile
import threading
from typing import IO, Callable, Sequence, Union

Name = Union[str, "os.PathLike[str]"]

SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_TO_STOP = 5


class FlowbakeError(Exception):
    """The text is the program's own message. `status` is its exit status, or None if it did not run to its end."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Cancelled(FlowbakeError):
    """The bake was stopped. The outputs of earlier bakes are as they were."""


def find_program(program: Name | None = None) -> str:
    """The argument, else the variable FLOWBAKE, else `flowbake` on the path. The first two may name its folder."""
    named = os.fspath(program or os.environ.get("FLOWBAKE") or "")
    found = shutil.which("flowbake", path=named) if os.path.isdir(named) else shutil.which(named or "flowbake")
    if not found:
        place = f"at {named}" if named else "on the path"
        raise FlowbakeError(f"There is no flowbake program {place}. Install it, or set FLOWBAKE to where it is.")
    return os.path.abspath(found)


def _pass_on(stream: IO[bytes], lines: queue.Queue[bytes]) -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Asks first, so that it can remove its temporary files."""
    process.terminate()
    try:
        process.wait(SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def run(program: Name | None, arguments: Sequence[Name], hear: Callable[[str], object],
        cancel: threading.Event | None = None) -> FlowbakeError | None:
    """Gives `hear` each line of output as it comes, on this thread. Returns the failure, if the status is not 0."""
    command = [find_program(program), *(os.fspath(word) for word in arguments)]
    lines: queue.Queue[bytes] = queue.Queue()
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors,
                                       creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
        except OSError as error:
            raise FlowbakeError(f"{command[0]} cannot be started: {error.strerror}.") from error
        try:
            threading.Thread(target=_pass_on, args=(process.stdout, lines), daemon=True).start()
            while True:
                if cancel and cancel.is_set():
                    raise Cancelled("The bake was cancelled.")
                try:
                    line = lines.get(timeout=SECONDS_BETWEEN_LOOKS)
                except queue.Empty:
                    continue
                if not line:
                    break
                hear(line.decode("utf-8", "replace"))
            status = process.wait()
        finally:
            _stop(process)
        errors.seek(0)
        said = "\n" + errors.read().decode("utf-8", "replace")
    if status == 0:
        return None
    message = said.partition("\nerror: ")[2].strip()
    return FlowbakeError(message or f"flowbake ended with status {status}.{said}", status)
