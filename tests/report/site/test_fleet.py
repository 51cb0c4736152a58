"""`report` and `compare` on 500 nodes, made of a published run, of which some are bad."""

import copy
import csv
import json
import random
import xml.etree.ElementTree as ET

import pytest

from tests.report.site.records import AWKWARD, GOOD, H100, POOR, ending, excerpt, files_in, gpuqual

NODES = 500


def node_run(lines, node, driver, ratios, chance):
    lines = copy.deepcopy(lines)
    machine = lines[0]["machine"]
    machine["host"]["name"] = f"secret{node}"
    machine["gpu"] |= {"uuid": f"{node:08x}-1111-2222-3333-444444444444", "driver": driver}
    own = random.Random(node).gauss(1, 0.005)
    for line in lines:
        if "samples_ms" in line:
            ratio = own * ratios.get(line["id"], 1) * chance.gauss(1, 0.002)
            line["samples_ms"] = [ratio * sample for sample in line["samples_ms"]]
    return lines


def write_fleet(folder, runs):
    for node, lines in runs.items():
        (folder / f"secret{node}").mkdir(parents=True)
        (folder / f"secret{node}" / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    (folder / "expected.txt").write_text("".join(f"secret{node}\n" for node in range(1, NODES + 1)))


@pytest.fixture(scope="module")
def fleets(tmp_path_factory):
    """After a driver that slows one case, node 7 is wrong and 42 slower; 499 left an empty record, and 500 none."""
    folder, lines, chance = tmp_path_factory.mktemp("fleets"), excerpt(H100), random.Random(0)
    write_fleet(folder / "before", {n: node_run(lines, n, "580.1", {}, chance) for n in range(1, NODES + 1)})
    after = {n: node_run(lines, n, "590.1", {POOR: 1.2, GOOD: 1.3 if n == 42 else 1}, chance) for n in range(1, NODES)}
    after[7] = ending(after[7], GOOD, outcome="failed", reason=f"secret7 says {AWKWARD}")
    write_fleet(folder / "after", after | {499: []})
    return folder


def test_a_driver_is_not_recommended_while_gpus_lack_a_run_with_it(tmp_path):
    lines, chance = excerpt(H100), random.Random(0)
    for name, driver, nodes in (("before", "580.1", 6), ("after", "590.1", 2)):
        write_fleet(tmp_path / name, {n: node_run(lines, n, driver, {}, chance) for n in range(1, nodes + 1)})
        (tmp_path / name / "expected.txt").unlink()
    printed = gpuqual("report", tmp_path / "before", tmp_path / "after", "-o", tmp_path / "report").stdout
    assert "Stay on CUDA 13.0 on driver 580.1" in printed
    assert "4 GPUs have no run with it" in printed


def test_the_report_names_the_bad_nodes_and_no_other(fleets, tmp_path):
    printed = gpuqual("report", fleets / "after", "-o", tmp_path, "--keep-private").stdout
    assert printed.startswith("FAIL  498 GPUs in 1 group: 1 wrong; 1 slower; 2 more never reported\n")
    assert printed.splitlines()[1].split()[:2] == ["Wrong", "secret7"]
    assert "driver 590.1 is not yet qualified" in printed
    with (tmp_path / "fleet.csv").open() as table:
        standings = {row["node"]: row["standing"] for row in csv.DictReader(table)}
    assert len(standings) == NODES
    assert {node: standing for node, standing in standings.items() if standing != "like its peers"} == {
        "secret7": "wrong",
        "secret42": "slower",
        "secret499": "never reported",
        "secret500": "never reported",
    }
    with (tmp_path / "results.csv").open() as table:
        assert len({row["node"] for row in csv.DictReader(table)}) == NODES - 2
    for page in ("index.html", "fleet.html"):
        assert "secret42" in (tmp_path / page).read_text()
        assert "<img src=x" not in (tmp_path / page).read_text()


def test_the_comparison_tells_the_driver_from_the_nodes(fleets):
    verdict = json.loads(gpuqual("compare", fleets / "before", fleets / "after", "--format", "json", status=1).stdout)
    (model,) = verdict["models"]
    (change,) = model["changes"]
    assert [(one["kind"], one["id"]) for one in change["on_most_cards"]] == [("slower", POOR)]
    assert [one["card"] for one in change["on_some_cards"]] == ["secret7", "secret42"]
    assert [one["card"] for one in model["cards"] if one["state"] == "never_reported"] == ["secret499", "secret500"]


def test_a_fleet_is_not_compared_with_one_run_or_with_nothing(fleets, tmp_path):
    assert "is one run" in gpuqual("compare", fleets / "before/secret1", fleets / "after", status=2).stderr
    assert str(tmp_path) in gpuqual("compare", fleets / "before", tmp_path, status=2).stderr


def test_what_is_published_names_no_node(fleets, tmp_path):
    gpuqual("report", fleets, "-o", tmp_path)
    assert not [name for name, content in files_in(tmp_path).items() if b"secret" in content]
    for form in ("markdown", "html", "junit"):
        text = gpuqual("compare", fleets / "before", fleets / "after", "--format", form, status=1).stdout
        assert "GPU 42" in text
        assert "secret" not in text
        assert "<img src=x" not in text.replace("\\<", "")
    assert len(ET.fromstring(text).findall(".//testcase")) == NODES + 2
