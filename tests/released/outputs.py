"""Makes gpuqual write each of its JSON outputs, with as many of their keys as it can."""

import json

from tests.released.programs import RELEASED, gpuqual, read_record, write_record

ANY_VERDICT = (0, 1, 3)
CPU_CASES = "fft/c2c/f32/{8,9}/impl=fftw"


def stored_run(day, *, uuid="a", driver="580.1"):
    """The lines of the released run, as if it had been made on that day and GPU."""
    header, *lines = read_record(RELEASED / "after.jsonl.gz")
    header["started"] = f"2027-01-{day:02}T00:00:00Z"
    header["machine"]["gpu"] |= {"uuid": uuid * 8, "driver": driver}
    header["machine"]["host"]["name"] = f"node-{uuid}"
    return [header, *lines]


def check_of(lines, case):
    return next(line for line in lines[1:] if line["type"] == "check" and line["id"] == case)


def rounds_of(lines, case):
    return [line for line in lines[1:] if line["type"] == "timing" and line["id"] == case]


def scale_times(lines, case, *factors):
    """Round after round takes the next of the factors."""
    for index, timing in enumerate(rounds_of(lines, case)):
        timing["samples_ms"] = [ms * factors[index % len(factors)] for ms in timing["samples_ms"]]


def set_outcome(lines, case, **status):
    check_of(lines, case).update(status)
    lines[:] = [line for line in lines if line.get("type") != "timing" or line["id"] != case]


def comparison(directory):
    before, after = stored_run(1), stored_run(2, driver="590.1")
    for case in ("f64/1024x1024", "f32/1024x1024", "f32/1048576", "f32/512x512x512", "f32/513x513x513"):
        scale_times(after, f"fft/c2c/{case}", 2)
    scale_times(after, "fft/r2c/f32/1024x1024", 0.5)
    scale_times(after, "fft/c2r/f32/1024x1024", 0.9, 1.15)
    check_of(after, "fft/c2c/f32/1048576")["memory"]["peak_bytes"] += 1 << 30
    for run, value in ((before, "old"), (after, "new")):
        check_of(run, "fft/c2c/f32/1048576")["observations"]["behaviour.example"] = value
    (directory / "accept.txt").write_text("fft/c2c/f64/1024x1024 slower 3x Reviewed.\n")
    runs = write_record(before, directory / "before"), write_record(after, directory / "after")
    return json.loads(gpuqual("compare", *runs, "--accept", directory / "accept.txt", "--format=json", statuses=(1,)))


def fleet_comparison(directory):
    for uuid in "abcd":
        after = stored_run(2, uuid=uuid, driver="590.1")
        scale_times(after, "fft/c2c/f32/1024x1024", 2)
        if uuid == "d":
            scale_times(after, "fft/c2c/f64/1024x1024", 2)
        write_record(stored_run(1, uuid=uuid), directory / "before" / f"node-{uuid}")
        write_record(after, directory / "after" / f"node-{uuid}")
    return json.loads(gpuqual("compare", directory / "before", directory / "after", "--format=json", statuses=(1,)))


def fit(_directory):
    arguments = "fft/c2c/f32/513x513x513", "--from", RELEASED / "after.jsonl.gz", "--format=json"
    return [
        json.loads(gpuqual("fit", *arguments, *more, statuses=ANY_VERDICT))
        for more in (["--memory=3G"], ["--memory=3G", "--largest"])
    ]


def as_only_shard(lines):
    """Merging it makes gpuqual write all the files of a run's directory for a run from a GPU."""
    header = lines[0]
    asked = sum(not case["added"] for case in header["cases"])
    header["settings"]["shard"] = {"index": 1, "count": 1}
    header["share"] = {"selection": "0", "cases": asked, "positions": list(range(asked))}
    return lines


def benchmark(directory):
    lines = as_only_shard(stored_run(1))
    for timing in rounds_of(lines, "fft/c2c/f32/1048576"):
        timing["disturbed"] = True
    gpuqual("merge", write_record(lines, directory / "shard"), "-o", directory / "run", statuses=ANY_VERDICT)
    return json.loads((directory / "run/benchmark.json").read_text())


def record(directory):
    """The lines of a real run on the CPU, by type, without what depends on whether the machine has a GPU."""
    (directory / "empty.txt").write_text("# Nothing yet.\n")
    gpuqual("run", CPU_CASES, "--rounds=1", "-o", directory / "baseline")
    flags = ["--against", directory / "baseline", "--rounds=1", "--max-rounds=2", "--shard=1/1", "--timeout=600"]
    flags += ["--accept", directory / "empty.txt", "--known-issues", directory / "empty.txt", "--threshold=5%"]
    gpuqual("run", CPU_CASES, *flags, "-o", directory / "run", statuses=ANY_VERDICT)
    gpuqual("run", "--resume", directory / "run", statuses=ANY_VERDICT)
    by_type = {}
    for line in read_record(directory / "run/results.jsonl"):
        if "machine" in line:
            line["machine"] = dict.fromkeys(("gpu", "host", "build") & line["machine"].keys())
        by_type.setdefault(line.get("type", "header"), []).append(line)
    by_type.pop("libraries", None)
    return by_type


OUTPUTS = {output.__name__: output for output in (comparison, fleet_comparison, fit, benchmark, record)}


def keys_in(value, path=""):
    """The path of every key, such as `findings.id`. The items of an array share the array's path."""
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item, path)}
    if isinstance(value, dict):
        return {key for name, member in value.items() for key in (path + name, *keys_in(member, f"{path}{name}."))}
    return set()
