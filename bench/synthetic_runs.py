"""Generates records of a sweep of FFT lengths, with lines as long as real ones. The measurements are made up."""

import json
import math
import random
from pathlib import Path

FORMS = [(kind, precision) for kind in ("c2c", "r2c", "c2r") for precision in ("f32", "f64")]
ROUNDS = 5
SAMPLES = 25
BATCH = 1024
CONDITIONS = '"conditions":{"other_processes":0,"others_bytes":9240576,"sm_clock_mhz":1980,"temperature_c":41}'
EXACT = ",".join(
    f'{{"metric":"{name}","value":0.0,"limit":0.0,"execution":1}}' for name in ("guard_bytes", "inputs_changed")
)


def largest_prime_factor(number: int) -> int:
    factor = 2
    while factor * factor <= number:
        if number % factor:
            factor += 1
        else:
            number //= factor
    return number


class Case:
    def __init__(self, index: int) -> None:
        self.kind, self.precision = FORMS[index % len(FORMS)]
        self.length = 2 + index // len(FORMS)
        self.factor = largest_prime_factor(self.length)
        self.id = f"fft/{self.kind}/{self.precision}/{self.length}/batch={BATCH}"
        self.bytes = 16 * BATCH * self.length
        self.ms = 0.004 + self.bytes * 4e-10 * (1 if self.factor <= 7 else 3 if self.factor <= 127 else 9)

    def description(self, timed: bool) -> dict[str, object]:
        return {
            "id": self.id,
            "family": "fft",
            "problem": self.id,
            "baseline": f"{self.id}/impl=fftw",
            "on_gpu": True,
            "libraries": ["cufft"],
            "traits": {"kind": self.kind, "largest_prime_factor": str(self.factor), "precision": self.precision},
            "shape": [self.length],
            "elements": BATCH * self.length,
            "flops": 5 * BATCH * self.length * math.log2(self.length),
            "moved_bytes": self.bytes,
            "min_device_bytes": self.bytes,
            "max_device_bytes": 9 * self.bytes,
            "host_bytes": 2 * self.bytes,
            "whole_card": False,
            "fresh_process": False,
            "host_driven": False,
            "timed": timed,
            "added": False,
        }

    def check_line(self, rng: random.Random) -> str:
        errors = ",".join(
            f'{{"metric":"{metric}","value":{rng.uniform(0.1, 0.3) * limit},"limit":{limit},"execution":1}}'
            for metric, limit in (("l2", 1.1861933744623348e-06), ("max", 7.1059540039082645e-06))
        )
        checks = f"{EXACT},{errors}"
        second = checks.replace('"execution":1', '"execution":2')
        work = 2 * self.bytes if self.factor > 127 else 0
        return (
            f'{{"type":"check","id":"{self.id}","outcome":"passed","checks":[{checks},{second}],{CONDITIONS},'
            f'"observations":{{"reference":"FFTW in double"}},"memory":{{"method":"traced","data_bytes":{self.bytes},'
            f'"reported_bytes":{work},"held_bytes":{self.bytes + work},"peak_bytes":{self.bytes + 2 * work},'
            f'"leaked_bytes":0,"process_bytes":0}},"first_plan_ms":0.525596,"digest":"9b1b438b173ceb7e"}}\n'
        )

    def timing_line(self, number: int, slowdown: float, rng: random.Random) -> str:
        samples = ",".join([str(self.ms * slowdown * rng.gauss(1, 0.003))] * SAMPLES)
        return (
            f'{{"type":"timing","id":"{self.id}","outcome":"passed","checks":[{EXACT}],{CONDITIONS},"round":{number},'
            f'"method":"gated","samples_ms":[{samples}],"plan_ms":{rng.gauss(0.26, 0.004):.6f},'
            f'"upload_ms":0.6122879981994629,"download_ms":0.6139839887619019,"disturbed":false}}\n'
        )


def write_run(directory: Path, number: int, count: int, timed_every: int) -> None:
    """Even and odd run numbers stand for two GPUs. Each driver version slows a different 1% of the cases."""
    rng = random.Random(number)
    cases = [Case(index) for index in range(count)]
    gpu = {"state": "ready", "name": f"Invented GPU {'AB'[number % 2]}", "driver": f"{500 + number // 2 * 5}.10"}
    header = {
        "format": 1,
        "started": f"2030-01-01T00:{number % 60:02}:00Z",
        "settings": {"rounds": ROUNDS, "kept_cache": False},
        "machine": {"gpu": gpu, "libraries": [{"name": "cufft", "version": f"{9 + number // 6}.0.{number // 2}"}]},
        "cases": [case.description(index % timed_every == 0) for index, case in enumerate(cases)],
    }
    directory.mkdir(parents=True)
    with (directory / "results.jsonl").open("w") as record:
        record.write(json.dumps(header, separators=(",", ":")) + "\n")
        record.writelines(case.check_line(rng) for case in cases)
        for round_number in range(1, ROUNDS + 1):
            for index in range(0, count, timed_every):
                slowdown = 1.3 if index // timed_every % 100 == number // 2 else 1.0
                record.write(cases[index].timing_line(round_number, slowdown, rng))
        record.write('{"type":"end"}\n')
