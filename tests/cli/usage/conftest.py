import json
import os
import shutil

import pytest

from tests.cli.usage.programs import BUILT

WORKER = """#!/bin/sh
if [ "$1" = --machine ]; then exec cat "$(dirname "$0")/machine.json"; fi
if [ "$1" = --cards ]; then echo '{{"cards": []}}'; exit; fi
exec '{}' "$@"
"""


@pytest.fixture(autouse=True)
def pretend(tmp_path, monkeypatch):
    """Puts a gpuqual that finds no GPU on the PATH. The value is a function that makes it find another machine."""
    programs = tmp_path / "bin"
    programs.mkdir()
    # gpuqual is copied, not linked, since it looks for its workers next to its real path.
    shutil.copy(BUILT / "gpuqual", programs)
    (programs / "gpuqual-bench").symlink_to(BUILT / "gpuqual-bench")
    (programs / "gpuqual-check").write_text(WORKER.format(BUILT / "gpuqual-check"))
    (programs / "gpuqual-check").chmod(0o700)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def describe(**machine):
        (programs / "machine.json").write_text(json.dumps({"machine": machine}) + "\n")

    describe(gpu={"state": "absent", "problem": "there is none"})
    return describe
