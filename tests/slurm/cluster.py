"""A private Slurm cluster: munged, slurmctld and a slurmd for each node, on loopback and as the current user."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

NODES = ("n1", "n2", "n3")
DEAD_NODE = "n4"


def eventually(holds, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (result := holds()):
        assert time.monotonic() < deadline, "timed out waiting for the condition"
        time.sleep(0.1)
    return result


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def configuration(directory):
    user = getpass.getuser()
    controller, *ports = free_ports(len(NODES) + 2)
    gres = {DEAD_NODE: "Gres=gpu:big:2,gpu:small:1"}
    nodes = "\n".join(
        f"NodeName={name} NodeHostname={name} NodeAddr=127.0.0.1 Port={port} {gres.get(name, '')}"
        for name, port in zip((*NODES, DEAD_NODE), ports, strict=True)
    )
    # A requeued job waits until its credential has expired, which takes two minutes by default.
    return f"""
ClusterName=test
SlurmctldHost={socket.gethostname().split(".")[0]}(127.0.0.1)
SlurmctldPort={controller}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={directory}/munge.socket,cred_expire=5
StateSaveLocation={directory}/state
SlurmdSpoolDir={directory}/spool-%n
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/slurmd-%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
GresTypes=gpu
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
NodeName=DEFAULT CPUs=1 RealMemory=1000
{nodes}
PartitionName=all Nodes=ALL Default=YES
"""


class Cluster:
    def __init__(self, directory):
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))
        }
        self.environment["SLURM_CONF"] = str(directory / "slurm.conf")

    def call(self, *command, status=0, cwd=None):
        words = list(map(str, command))
        ended = subprocess.run(
            words, env=self.environment, cwd=cwd, capture_output=True, text=True, check=False, timeout=200
        )
        assert status is None or ended.returncode == status, ended.stdout + ended.stderr
        return ended

    def jobs(self, fields="%i"):
        return self.call("squeue", "--noheader", "--format", fields).stdout.splitlines()

    def clear(self):
        self.call("scancel", "--user", getpass.getuser())
        eventually(lambda: not self.jobs())


@contextlib.contextmanager
def daemon(cluster, log, *command):
    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), env=cluster.environment, stdout=output, stderr=output)
    try:
        yield
    finally:
        process.terminate()
        process.wait()
        print(f"{log.name}:\n{log.read_text()[-2000:]}")


@contextlib.contextmanager
def running_cluster():
    # The paths of sockets must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, contextlib.ExitStack() as daemons:
        directory = Path(name)
        cluster = Cluster(directory)
        (directory / "slurm.conf").write_text(configuration(directory))
        (directory / "munge.key").touch(0o600)
        (directory / "munge.key").write_bytes(os.urandom(128))

        def start(log, program, *arguments):
            daemons.enter_context(daemon(cluster, directory / f"{log}.log", f"/usr/sbin/{program}", *arguments))

        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        start(
            "munged",
            "munged",
            "--foreground",
            "--force",
            *(f"--{flag}={directory}/munge.{end}" for flag, end in files.items()),
        )
        eventually((directory / "munge.socket").exists)
        start("slurmctld", "slurmctld", "-D")
        for node in NODES:
            start(node, "slurmd", "-D", "-N", node)
        eventually(
            lambda: cluster.call("sinfo", "-hNo", "%T", status=None).stdout.split().count("idle") == len(NODES), 60
        )
        daemons.callback(cluster.clear)
        yield cluster
