"""Runs the shell steps of a GitHub workflow on this machine, with their conditions, variables and outputs."""

import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Job:
    result: str = "skipped"
    outputs: dict[str, str] = field(default_factory=dict)
    summary: str = ""
    log: str = ""


def evaluate(expression, context):
    """Translates an expression to Python. As on GitHub, a property that does not exist is empty."""
    operators = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!=", "always()": "True", "cancelled()": "False"}

    def translate(token):
        return token[0] if token[0].startswith("'") else operators.get(token[0], repr(context.get(token[0], "")))

    return eval(re.sub(r"'[^']*'|&&|\|\||!=?|[a-z][\w.]*(\(\))?", translate, expression).strip())


def expand(values, context):
    def value_of(found):
        return str(evaluate(found[1], context))

    return {name: re.sub(r"\$\{\{(.*?)}}", value_of, text) for name, text in values.items()}


def is_due(part, context, *, healthy):
    """After a failure, only a job or a step whose condition has a status function runs."""
    condition = part.get("if", "${{ 'yes' }}")[3:-2]
    return (healthy or "()" in condition) and evaluate(condition, context)


def assignments_in(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines())


def run_job(definition, context, environment, workspace):
    job = Job(result="success")
    environment = environment | expand(definition.get("env", {}), context)
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: Path(scratch, name) for name in ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.touch()
        environment |= files | {"RUNNER_TEMP": scratch}
        for step in definition["steps"]:
            if "run" not in step or not is_due(step, context, healthy=job.result == "success"):
                continue
            own = environment | assignments_in(files["GITHUB_ENV"]) | expand(step.get("env", {}), context)
            command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            ended = subprocess.run(command, cwd=workspace, env=own, capture_output=True, text=True, check=False)
            job.log += ended.stdout + ended.stderr
            if ended.returncode != 0:
                job.result = "failure"
            for name, value in assignments_in(files["GITHUB_OUTPUT"]).items():
                context = context | {f"steps.{step.get('id')}.outputs.{name}": value}
            files["GITHUB_OUTPUT"].write_text("")
        job.summary = files["GITHUB_STEP_SUMMARY"].read_text()
    job.outputs = expand(definition.get("outputs", {}), context)
    return job


def run_workflow(workflow, context, environment, workspace):
    """Runs the jobs in the order of the file, each of which needs the one before it. Steps with `uses` are left out."""
    jobs: dict[str, Job] = {}
    for name, definition in workflow["jobs"].items():
        due = is_due(definition, context, healthy=all(job.result == "success" for job in jobs.values()))
        job = jobs[name] = run_job(definition, context, environment, workspace) if due else Job()
        outputs = {f"needs.{name}.outputs.{key}": value for key, value in job.outputs.items()}
        context = context | outputs | {f"needs.{name}.result": job.result}
    return jobs
