"""Runs gpuqual through pipes and on a pseudo-terminal."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from pathlib import Path

BUILT = Path(os.environ["GPUQUAL"]).parent
PLUGIN = ("--plugin", os.environ["GPUQUAL_MISBEHAVE"])


def gpuqual(*arguments, status=0):
    ended = subprocess.run(["gpuqual", *map(str, arguments)], capture_output=True, text=True, check=False)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def subcommands():
    text = subprocess.run([BUILT / "gpuqual", "--help"], capture_output=True, text=True, check=True).stdout
    section = re.search(r"^subcommands:\n(.*?)^Examples:", text, re.IGNORECASE | re.MULTILINE | re.DOTALL)[1]
    return re.findall(r"^  (\w+)", section, re.MULTILINE)


class Terminal:
    """A program whose standard streams are a pseudo-terminal."""

    def __init__(self, *command, columns=100, **variables):
        self.pid, self.master = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
            os.execvpe(command[0], list(map(str, command)), os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables)
        self.output = ""

    def type(self, keys):
        os.write(self.master, keys.encode())

    def read_until(self, pattern):
        """Reads until the pattern matches new output, and returns the match. Raises OSError if the program ends."""
        start = len(self.output)
        while not (match := re.search(pattern, self.output[start:])):
            self.output += os.read(self.master, 65536).decode()
        return match

    def finish(self):
        """Waits for the program to end, and returns all that it printed."""
        with contextlib.suppress(OSError):
            self.read_until("(?!)")
        os.waitpid(self.pid, 0)
        os.close(self.master)
        return self.output.replace("\r\n", "\n")


def on_terminal(*arguments, **options):
    return Terminal("gpuqual", *arguments, **options).finish()
