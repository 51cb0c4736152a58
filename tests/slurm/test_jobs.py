"""gpuqual-slurm against a real Slurm, with CPU cases."""

import csv
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.report.site.records import gpuqual
from tests.slurm.cluster import DEAD_NODE, NODES, eventually, running_cluster

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "gpuqual-slurm"
PLUGIN = ("--plugin", os.environ["GPUQUAL_MISBEHAVE"])
CASES = ("fft/c2c/f32/{2..16}/impl=fftw", "test.misbehave/{wrong,crash,large,stall}")


@pytest.fixture(scope="module")
def slurm():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(slurm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield slurm
    slurm.clear()


def outcomes(run):
    with (Path(run) / "results.csv").open() as table:
        return [(row["id"], row["outcome"]) for row in csv.DictReader(table)]


def entries(run, kind):
    lines = map(json.loads, (Path(run) / "results.jsonl").read_text().splitlines())
    return [line for line in lines if line.get("type") == kind]


def test_three_shards_of_which_one_is_killed_and_requeued_merge_into_the_whole_run(cluster):
    arguments = (*PLUGIN, *CASES, "--rounds", 2, "--max-rounds", 2)
    gpuqual("run", "-o", "whole", *arguments, status=1)
    Path("stalled").unlink()
    Path("hold").touch()
    out = Path("100% of it")
    cluster.call(SCRIPT, "shards", 3, out, "--", *arguments)

    eventually(Path("stalled").exists)
    shard = next(n for n in (1, 2, 3) if "stall" in gpuqual("list", *PLUGIN, *CASES, "--shard", f"{n}/3").stdout)
    job = next(one for one in cluster.jobs() if one.endswith(f"_{shard}"))
    supervisor = Path("/proc") / Path("stalled").read_text().split()[1]
    cluster.call("scontrol", "requeue", job)
    eventually(lambda: not supervisor.exists())
    done_before = entries(out / "shards" / str(shard), "check")
    Path("hold").unlink()
    eventually(lambda: not cluster.jobs())

    assert outcomes(out / "merged") == outcomes("whole")
    assert {outcome for _, outcome in outcomes("whole")} == {"passed", "failed", "error", "skipped"}
    assert next(out.glob("logs/merge-*.log")).read_text().splitlines()[-1].startswith("FAIL")
    assert [len(entries(out / "shards" / str(n), "resume")) for n in (1, 2, 3)] == [n == shard for n in (1, 2, 3)]
    checked = [line["id"] for line in entries(out / "shards" / str(shard), "check")]
    assert done_before
    assert len(checked) == len(set(checked))


def test_waiting_for_shards_gives_their_verdict(cluster):
    ended = cluster.call(
        SCRIPT, "shards", 2, "out", "--wait", "--", *PLUGIN, "test.misbehave/{right,wrong}", "--check-only", status=1
    )
    assert ended.stdout.splitlines()[-1].startswith("FAIL")
    assert "have been merged" in cluster.call(SCRIPT, "shards", 2, "out", status=2).stderr


def test_the_label_and_the_verbosity_reach_the_shards_and_the_merged_run(cluster):
    arguments = (*PLUGIN, "test.misbehave/right/n={1,2}", "--check-only", "--label", "-old driver", "--quiet")
    ended = cluster.call(SCRIPT, "shards", 2, "out", "--wait", "--", *arguments)
    assert [line.split()[0] for line in ended.stdout.splitlines()] == ["Job", "PASS:"]
    assert len(Path("out/logs/shard-1.log").read_text().splitlines()) == 1
    assert "old driver" in Path("out/merged/summary.md").read_text()


def test_the_verbosity_may_change_when_runs_are_resumed(cluster):
    nodes = (SCRIPT, "nodes", "all", "out", f"--nodelist={DEAD_NODE}", "--")
    cluster.call(*nodes, "--label", "one", "--quiet")
    cluster.call(*nodes, "--label", "one", "--verbose", "--resume")
    assert "other arguments" in cluster.call(*nodes, "--label", "two", "--resume", status=2).stderr


def test_waiting_for_shards_that_are_cancelled_gives_no_verdict(cluster):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(cluster.call, SCRIPT, "shards", 2, "out", "--hold", "--wait", status=3)
        eventually(lambda: "gpuqual-merge" in cluster.jobs("%j"))
        cluster.clear()
    assert waiting.result().stdout.splitlines()[-1].startswith("NO VERDICT")


def test_every_node_gets_a_job_and_the_one_that_is_down_is_named(cluster):
    def qualify(directory):
        cluster.call(SCRIPT, "nodes", "all", directory, "--", *PLUGIN, "test.misbehave/fickle", "--check-only")
        eventually(lambda: len(cluster.jobs()) == 1)
        assert cluster.jobs("%n %b") in ([f"{DEAD_NODE} gres{mark}gpu:3"] for mark in ":/")
        cluster.clear()
        assert {record.parts[1] for record in Path(directory).rglob("results.jsonl")} == set(NODES)

    qualify("before")
    assert f"No report      {DEAD_NODE}\n" in gpuqual("report", "before").stdout
    Path("broken").touch()
    qualify("after")
    verdict = json.loads(gpuqual("compare", "before", "after", "--format", "json", status=1).stdout)
    assert verdict["absent"] == [DEAD_NODE]
    assert "1 regression on most GPUs" in verdict["models"][0]["line"]
    assert "is not empty" in cluster.call(SCRIPT, "nodes", "all", "after", status=2).stderr
    assert "fickle --check-only" in cluster.call(SCRIPT, "nodes", "all", "after", "--", "--resume", status=2).stderr

    ended = cluster.call(SCRIPT, "nodes", "all", "again", "--exclude=n[2-4]", "--", *PLUGIN, "--against", "before")
    assert "Afterwards: tail -n 1 " in ended.stdout
    eventually(lambda: not cluster.jobs())
    assert Path("again/expected.txt").read_text() == "n1\n"
    assert "before/n1/" in Path("again/logs/n1.log").read_text()
    assert json.loads(next(Path("again").rglob("comparison.json")).read_text())["exit_status"] == 1
    assert Path("again/logs/n1.log").read_text().splitlines()[-1].startswith("FAIL")
    retry = ("--against", "before/", "--resume", "--jobs", 1)
    cluster.call(SCRIPT, "nodes", "all", "again", "--exclude=n[2-4]", "--", *PLUGIN, *retry)


@pytest.mark.parametrize("flags", [("--mem-per-cpu=10",), ("--gpus-per-node=2",), ("-G", "2", "--mem-per-gpu=10")])
def test_the_users_way_of_asking_for_memory_or_gpus_replaces_the_scripts(cluster, flags):
    cluster.call(SCRIPT, "nodes", "all", "out", f"--nodelist={DEAD_NODE}", *flags)
    (request,) = cluster.jobs("%b")
    assert request.endswith("gpu:3") == (flags == ("--mem-per-cpu=10",))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("nodes", "none", "out"), "no such node"),
        (("nodes", "all", "out", "--nodelist=n1,n22"), "all: n22"),
        (("nodes", "all", "out", "--", "--suite", "upgarde"), "upgarde"),
        (("shards", "3", "out", "--", "fft/c2c/f32/512"), "would be empty"),
        (("shards", "0", "out"), "COUNT"),
        (("shards", "2", "out", "--suite", "smoke"), "goes after --"),
        (("shards", "2", "out", "--label=new"), "goes after --"),
        (("shards", "2", "out", "--quiet"), "write it after --"),
        (("shards", "2", "out", "--", "-q", "-v"), "excludes"),
        (("shards", "2", "out", "--", "-o", "other"), "sets that itself"),
    ],
)
def test_a_mistake_submits_nothing(cluster, arguments, cause):
    assert cause in cluster.call(SCRIPT, *arguments, status=2).stderr
    assert not cluster.jobs()
    assert not Path("out").exists()
