"""A private Slurm of two nodes on loopback, with its own MUNGE key, ports and folders. It needs no root."""

import contextlib
import getpass
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from commands import run

NODES = ("node1", "node2")


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.2)


def free_ports(address: str, count: int) -> list[int]:
    """Below the range that outgoing connections draw from, so that none takes a port before its daemon does."""
    ports: list[int] = []
    for port in range(20000 + os.getpid() % 10000, 32768):
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((address, port))
            ports.append(port)
        if len(ports) == count:
            break
    return ports


def loopback_host() -> tuple[str, list[str]]:
    """A host name that means loopback, and the words that start a daemon under it.

    Slurm listens on every address or on that of the host's name, so where it can, each daemon gets a name of its own.
    """
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    rename = ["unshare", "--uts", *as_user, "sh", "-c", 'hostname localhost && exec "$@"', "sh"]
    if subprocess.run([*rename, "true"], capture_output=True, check=False).returncode == 0:
        return "localhost", rename
    if not socket.gethostbyname(socket.gethostname()).startswith("127."):
        raise OSError("Slurm cannot be kept on loopback. Allow unshare --uts, or give the host's name such an address.")
    return socket.gethostname().split(".")[0], []


def configuration(folder: Path, host: str) -> str:
    address = socket.gethostbyname(host)
    controller, *ports = free_ports(address, 1 + len(NODES))
    nodes = "\n".join(f"NodeName={node} NodeHostname={host} NodeAddr={address} Port={port} CPUs=1"
                      for node, port in zip(NODES, ports))
    # A requeued task waits for cred_expire seconds, which is 120 by default.
    return f"""
ClusterName=flowbake
SlurmctldHost={host}({address})
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort={controller}
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
AuthInfo=socket={folder}/munge.socket,cred_expire=15
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=60
KillWait=2
ReturnToService=2
SchedulerType=sched/builtin
SchedulerParameters=sched_interval=1,batch_sched_delay=0
{nodes}
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@contextlib.contextmanager
def daemon(log: Path, environment: dict[str, str], *command: str) -> Iterator[None]:
    """The kernel ends it even if this process is killed."""
    with log.open("w") as stream:
        process = subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command], env=os.environ | environment,
                                   cwd=log.parent, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextlib.contextmanager
def cluster(folder: Path) -> Iterator[dict[str, str]]:
    """Gives the environment in which Slurm's commands reach it."""
    host, as_host = loopback_host()
    (folder / "slurm.conf").write_text(configuration(folder, host))
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    for name in ("state", *NODES):
        (folder / name).mkdir()
    environment = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": os.environ["PATH"] + ":/usr/sbin"}

    def drain() -> None:
        run("scancel", "--partition=all", env=environment)
        wait_until(lambda: not run("squeue", "--noheader", env=environment), "the queue to empty")

    with contextlib.ExitStack() as stack:
        def start(name: str, *command: str) -> None:
            stack.enter_context(daemon(folder / f"{name}.log", environment, *as_host, *command))

        try:
            # --force, because only its owner may enter the folder, which MUNGE takes for a mistake.
            start("munged", "munged", "--foreground", "--force", f"--socket={folder}/munge.socket",
                  *(f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")))
            wait_until((folder / "munge.socket").exists, "munged")
            start("slurmctld", "slurmctld", "-D")
            for node in NODES:
                start(node, "slurmd", "-D", "-N", node)
            states = ["sinfo", "--noheader", "--Node", "--format=%T"]
            wait_until(lambda: subprocess.run(states, env=os.environ | environment, capture_output=True,
                                              check=False).stdout.split() == [b"idle"] * len(NODES), "the nodes")
        except TimeoutError as error:
            error.add_note("\n".join(f"{log.name}:\n{log.read_text()}" for log in folder.glob("*.log")))
            raise
        stack.callback(drain)
        yield environment
