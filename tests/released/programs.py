"""Runs the programs under test, and reads what they and the release wrote."""

import gzip
import json
import lzma
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
RELEASED = SOURCE / "fixtures" / "released"


def path_of(program):
    """A build directory has no gpuqual-slurm, although an installation does."""
    installed = Path(os.environ["GPUQUAL"]).with_name(program)
    return installed if installed.exists() else SOURCE / "tools" / program


def call(program, *arguments, statuses=(0,), stdin=""):
    command = [path_of(program), *map(str, arguments)]
    ended = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert ended.returncode in statuses, ended.stdout + ended.stderr
    return ended.stdout


def gpuqual(*arguments, statuses=(0,)):
    return call("gpuqual", *arguments, statuses=statuses)


def text_of(file):
    decompress = {".gz": gzip.decompress, ".xz": lzma.decompress}.get(file.suffix, bytes)
    return decompress(file.read_bytes()).decode()


def released(name):
    return json.loads(text_of(RELEASED / name))


def read_record(file):
    return [json.loads(line) for line in text_of(file).splitlines()]


def write_record(lines, directory):
    directory.mkdir(parents=True)
    (directory / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return directory


def digests_in(run):
    return {line["id"]: line["digest"] for line in read_record(run / "results.jsonl") if line.get("type") == "check"}
