"""Runs the steps of examples/github/plugin.yml on a plugin that needs no GPU, with a stand-in for GitHub's comments."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest
import yaml

from tests.examples.actions import run_workflow

HERE = Path(__file__).resolve().parent
WORKFLOW = yaml.safe_load((HERE.parents[1] / "examples/github/plugin.yml").read_text())
RUN_IDS = count(1)

# This project stands in for gpuqual's sources, and installs the build under test instead of compiling another.
GPUQUAL_PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(gpuqual NONE)
install(CODE [[execute_process(COMMAND ${{CMAKE_COMMAND}} --install "{os.environ["GPUQUAL_BUILD"]}"
                               --prefix ${{CMAKE_INSTALL_PREFIX}} COMMAND_ERROR_IS_FATAL ANY)]])
"""
PLUGIN_PROJECT = """cmake_minimum_required(VERSION 3.25)
project(blur CXX)
find_package(gpuqual REQUIRED)
gpuqual_add_plugin(blur blur.cpp factor.cpp)
"""
PLUGIN = """#include <gpuqual/workload_builder.hpp>
float factor();
GPUQUAL_WORKLOAD("acme.twice", w) {
  const auto n = w.size();
  const auto in = w.input<float>(n), out = w.output<float>(n);
  w.cpu([=] { for (std::size_t i = 0; i < n; ++i) out.data()[i] = factor() * in.data()[i]; });
  w.expect(out, gpuqual::exact(), [=](std::size_t i) { return 2 * in.at(i); });
}
"""
# Neither is the workflow's own comment, although one has its mark and the other its author.
OTHER_COMMENTS = [
    {"id": 1, "user": {"login": "somebody"}, "body": "<!-- gpuqual: plugin --> quoted"},
    {"id": 2, "user": {"login": "github-actions[bot]"}, "body": "Coverage is 90%."},
]


class Repository:
    """A user's repository, with its runner and one pull request."""

    def __init__(self, root):
        self.root = root
        self.baseline = root / "store/acme/blur/baseline"
        self.context = {"github.repository": "acme/blur", "github.workflow": "plugin", "github.token": "token"}
        self.context |= {"vars.GPUQUAL_URL": str(root / "gpuqual"), "vars.GPUQUAL_REF": "v1"}

    def set_factor(self, text):
        (self.root / "work/factor.cpp").write_text(f"float factor() {{ return {text}; }}\n")

    def run(self, event, flags="--check-only"):
        environment = os.environ | WORKFLOW["env"]
        environment |= {
            "PATH": f"{HERE}:{os.environ['PATH']}",
            "FLAGS": flags,
            "COMMENTS": self.root / "comments.json",
            "GPUQUAL_STORE": self.root / "store",
            "GITHUB_REPOSITORY": "acme/blur",
            "GITHUB_SHA": "0123456789",
            "GITHUB_RUN_ID": str(next(RUN_IDS)),
            "GITHUB_RUN_ATTEMPT": "1",
        }
        jobs = run_workflow(WORKFLOW, self.context | event, environment, self.root / "work")
        print(*(job.log for job in jobs.values()))
        return jobs

    def store_baseline(self, **options):
        return self.run({"github.event_name": "workflow_dispatch", "inputs.baseline": True}, **options)["verdict"]

    def pull_request(self, head="acme/blur"):
        request = "github.event.pull_request"
        return self.run(
            {"github.event_name": "pull_request", f"{request}.number": 7, f"{request}.head.repo.full_name": head}
        )

    def own_comments(self):
        comments = json.loads((self.root / "comments.json").read_text())
        assert comments[:2] == OTHER_COMMENTS
        return [comment["body"] for comment in comments[2:]]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """The tests share the installed gpuqual and the build directory, which take most of the time."""
    directory = tmp_path_factory.mktemp("workflow")
    files = {
        "gpuqual/CMakeLists.txt": GPUQUAL_PROJECT,
        "work/CMakeLists.txt": PLUGIN_PROJECT,
        "work/blur.cpp": PLUGIN,
        "work/blur.txt": "acme.twice/{1,1000}/impl=cpu\n",
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text)
    commit = "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm A && git tag v1"
    subprocess.run(["bash", "-c", commit], cwd=directory / "gpuqual", check=True)
    return directory


@pytest.fixture
def repository(root):
    fresh = Repository(root)
    fresh.set_factor("2")
    fresh.baseline.unlink(missing_ok=True)
    shutil.rmtree(fresh.baseline.with_name("baselines"), ignore_errors=True)
    (root / "comments.json").write_text(json.dumps(OTHER_COMMENTS))
    return fresh


def expect_verdict(repository, result, text):
    verdict = repository.pull_request()["verdict"]
    assert verdict.result == result
    assert text in verdict.summary.splitlines()[0]
    [comment] = repository.own_comments()
    assert comment.endswith(verdict.summary)


def test_one_comment_follows_the_verdict_from_push_to_push(repository):
    expect_verdict(repository, "failure", "there is no baseline")
    assert repository.store_baseline().result == "success"
    expect_verdict(repository, "success", "PASS")
    repository.set_factor("2.001F")
    expect_verdict(repository, "failure", "FAIL")
    repository.set_factor("does not compile")
    expect_verdict(repository, "failure", "NO VERDICT")


def test_removing_a_case_from_the_suite_does_not_pass(repository):
    repository.store_baseline()
    suite = repository.root / "work/blur.txt"
    whole = suite.read_text()
    suite.write_text("acme.twice/1/impl=cpu\n")
    try:
        expect_verdict(repository, "failure", "FAIL")
    finally:
        suite.write_text(whole)
    assert "1 vanished" in repository.own_comments()[0]


def test_only_a_run_that_passes_renews_the_baseline(repository):
    repository.store_baseline()
    first = repository.baseline.resolve(strict=True)
    # The workflow's own flags demand a GPU case, and this plugin has none.
    assert repository.store_baseline(flags=WORKFLOW["env"]["FLAGS"] + " --check-only").result == "failure"
    assert repository.baseline.resolve() == first
    assert "PASS" in repository.store_baseline().summary
    assert repository.baseline.resolve(strict=True) != first


def test_code_from_a_fork_is_not_run_and_does_not_pass(repository):
    jobs = repository.pull_request(head="stranger/blur")
    assert (jobs["gpu"].result, jobs["verdict"].result) == ("skipped", "failure")
    assert "code from a fork is not run" in jobs["verdict"].summary
    assert repository.own_comments() == []


def test_an_unset_variable_is_named(repository):
    del repository.context["vars.GPUQUAL_REF"]
    jobs = repository.pull_request()
    assert jobs["verdict"].result == "failure"
    assert "Set the repository variable GPUQUAL_REF" in jobs["gpu"].log


def test_the_job_that_runs_the_repositorys_code_cannot_write():
    assert WORKFLOW["jobs"]["gpu"]["permissions"] == {"contents": "read"}
    assert all("uses" not in step for step in WORKFLOW["jobs"]["verdict"]["steps"])
