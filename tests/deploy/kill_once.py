#!/usr/bin/env python3
"""Stands in for flowbake on the farm. Kills the first try of shard 1 once it has baked a job, and loses LOST_SHARD."""

import os
import signal
import subprocess
import sys
import tempfile

command = [os.environ["REAL_FLOWBAKE"], *sys.argv[1:]]
shard = os.environ.get("SLURM_ARRAY_TASK_ID")
if "LOST_SHARD" in os.environ:
    if shard == os.environ["LOST_SHARD"]:
        sys.exit(0)
elif shard == "1" and "SLURM_RESTART_COUNT" not in os.environ:
    with tempfile.TemporaryDirectory() as folder:
        # Nobody reads this pipe, so the bake cannot end before it is killed.
        os.mkfifo(f"{folder}/junit")
        with subprocess.Popen([*command, "--junit", f"{folder}/junit"], stderr=subprocess.PIPE, text=True) as bake:
            assert bake.stderr
            next(line for line in bake.stderr if "baked" in line)
            bake.kill()
    sys.exit(128 - bake.returncode if bake.returncode == -signal.SIGKILL else 1)
os.execv(command[0], command)
