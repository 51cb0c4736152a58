"""A memory size means the same in `--memory` and in an accept file, and a refused FFT size is quoted."""

import json
import os
import subprocess

import pytest

MIB = 1 << 20
ID = "fft/c2c/f32/8"


def gpuqual(*arguments):
    return subprocess.run([os.environ["GPUQUAL"], *arguments], capture_output=True, text=True, check=False)


def write_run(file, peak_bytes):
    """A run of one case that takes that much memory."""
    gpu = {"state": "ready", "name": "Model T", "driver": file.stem}
    header = {"format": 1, "started": file.stem, "machine": {"gpu": gpu}, "cases": [{"id": ID, "family": "fft"}]}
    memory = {"method": "traced", "data_bytes": MIB, "held_bytes": MIB, "peak_bytes": peak_bytes}
    lines = [header, {"type": "check", "id": ID, "outcome": "passed", "memory": memory}, {"type": "end"}]
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


def accept_growth(directory, bound, grown_bytes):
    (directory / "accept.txt").write_text(f"{ID} memory {bound} Reviewed.\n")
    before = write_run(directory / "1.jsonl", MIB)
    after = write_run(directory / "2.jsonl", MIB + grown_bytes)
    return gpuqual("compare", before, after, "--accept", directory / "accept.txt")


@pytest.mark.parametrize(
    ("size", "mebibytes"),
    [("1GB", 1024), ("1 gb", 1024), ("1GiB", 1024), ("1G", 1024), ("1,5GB", 1536), ("500MB", 500), ("65536kB", 64)],
)
def test_a_size_has_one_meaning(tmp_path, size, mebibytes):
    answer = gpuqual("fit", "fft/c2c/f32/2^34", "--memory", size, "--no-alternatives", "--format", "json")
    assert json.loads(answer.stdout)["memory_bytes"] == mebibytes * MIB
    assert accept_growth(tmp_path, size, mebibytes * MIB).returncode == 0
    assert accept_growth(tmp_path, size, mebibytes * MIB + 1).returncode == 1


def test_an_ambiguous_comma_is_refused_in_both(tmp_path):
    for ended in (gpuqual("run", "--dry-run", "--memory", "1,500GB"), accept_growth(tmp_path, "1,500GB", MIB)):
        assert ended.returncode == 2
        assert "thousands or decimals" in ended.stderr


@pytest.mark.parametrize("line", ["2 X 2 X 2 X 2", "torch.Size([2, 2, 2, 2])", "FFT/C2C/F33/8", "[Timd]"])
def test_a_refusal_after_expansion_quotes_the_line_as_it_was_typed(tmp_path, line):
    (tmp_path / "sizes.txt").write_text(f"8\n{line}\n")
    ended = gpuqual("list", "--suite", tmp_path / "sizes.txt")
    assert ended.returncode == 2
    assert "sizes.txt:2: " in ended.stderr
    assert f'"{line}"' in ended.stderr
