"""Runs that the release stored give the same values in every later version."""

import csv
import json

import pytest

from tests.released.programs import RELEASED, gpuqual, read_record, released

BEFORE = RELEASED / "before.jsonl.gz"
AFTER = RELEASED / "after.jsonl.gz"


def rows_in(file):
    with file.open() as table:
        return {row["id"]: row for row in csv.DictReader(table)}


def value_of(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def test_a_report_gives_the_same_values(tmp_path):
    gpuqual("report", AFTER, "-o", tmp_path)
    expected, written = rows_in(RELEASED / "results.csv"), rows_in(tmp_path / "results.csv")
    assert written.keys() == expected.keys()
    for case, row in expected.items():
        values = {column: value_of(cell) for column, cell in row.items() if column != "reason"}
        assert {column: value_of(written[case][column]) for column in values} == pytest.approx(values, rel=1e-7, abs=0)


def test_a_comparison_gives_the_same_ratios():
    comparison = json.loads(gpuqual("compare", BEFORE, AFTER, "--format=json", statuses=(0, 1, 3)))
    times = {one["id"]: one for one in comparison["times"] if one["measure"] == "execution"}
    expected = released("times.json")
    assert times.keys() == expected.keys()
    for case, values in expected.items():
        assert {key: times[case][key] for key in values} == pytest.approx(values, rel=1e-7), case


def values_in(value, path=()):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, member in members for key, leaf in values_in(member, (*path, name)).items()}
    return {path: value}


def test_merging_keeps_the_value_of_every_key_of_the_record(tmp_path):
    """The record is made up, so that it has the keys which only a GPU or a failure produces."""
    gpuqual("merge", RELEASED / "every-key.jsonl", "-o", tmp_path, statuses=(1,))
    written = [values_in(line) for line in read_record(tmp_path / "results.jsonl")]
    header, *lines = read_record(RELEASED / "every-key.jsonl")
    # These describe a shard, and not the whole run.
    del header["share"], header["settings"]["shard"], header["settings"]["device"]
    header["settings"]["merged_shards"] = 1
    assert values_in(header).items() - written[0].items() == set()
    for line in lines:
        if line["type"] in ("check", "timing"):
            assert any(values_in(line).items() <= one.items() for one in written), line
    assert any(
        "GPU stopped answering" in one.get(("reason",), "") for one in written if one.get(("type",)) == "incident"
    )
