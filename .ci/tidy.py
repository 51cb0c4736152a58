"""Runs clang-tidy on the C++ sources, and checks that each file of the product compiles alone.

usage: tidy.py CLANG_TIDY CLANG CACHE_DIRECTORY BUILD_DIRECTORY...

Whatever has passed before, with the same text, headers and flags, is skipped.

Parsing the standard library would take most of the time. So clang-tidy reads the same groups of files that the build
compiles as one unit, and every command uses the precompiled .ci/precompiled.hpp.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

INCLUDE_ROOTS = (Path("include"), Path("src"), Path())
# The static analyzer would spend most of its time in GoogleTest's macros, which also hide that an optional was checked.
TEST_CHECKS = "--checks=-clang-analyzer-*,-bugprone-unchecked-optional-access"
SHARED_FLAGS = ["-std=c++20", "-DFMT_SHARED"]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass
class Unit:
    files: list[Path]
    flags: list[str]


def units_of(builds: Sequence[str], wanted: set[Path]) -> list[Unit]:
    """Returns translation units that cover the wanted files, from the first build directory that compiles each."""
    units = []
    remaining = set(wanted)
    for build in builds:
        for entry in json.loads(Path(build, "compile_commands.json").read_text()):
            names = [entry["file"]]
            if "/Unity/" in entry["file"]:
                names = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
            files = [file for name in names if (file := Path(os.path.relpath(name))) in remaining]
            remaining -= set(files)
            # Other flags, such as the optimisation level, would have to match those of the precompiled header.
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            if files:
                units.append(Unit(files, [word for word in words if word.startswith(("-I", "-isystem", "-DGPUQUAL"))]))
    for file in sorted(remaining):
        print(f"{file} is not built on this machine, so it was not linted")
    return units


@cache
def includes_of(file: Path) -> list[Path]:
    names = re.findall(r'^#include ["<](.+)[">]', file.read_text(), re.MULTILINE)
    return [root / name for name in names for root in INCLUDE_ROOTS if (root / name).is_file()]


def text_with_includes(file: Path) -> str:
    files = [file]
    for one in files:
        files.extend(header for header in includes_of(one) if header not in files)
    return "".join(f"{one}\n{one.read_text()}" for one in files)


def main(clang_tidy: str, clang: str, cache_directory: str, *builds: str) -> int:
    passed = Path(cache_directory, "passed")
    passed.mkdir(parents=True, exist_ok=True)
    header = str(Path(cache_directory, "precompiled.pch"))
    parse_header = [clang, *SHARED_FLAGS, "-x", "c++-header", ".ci/precompiled.hpp"]
    output_of(*parse_header, "-fpch-instantiate-templates", "-o", header)
    # A new clang-tidy, new settings or new system headers make every file count as changed.
    tools = output_of(clang_tidy, "--version") + Path(".clang-tidy").read_text() + output_of(*parse_header, "-E")
    tools_hash = hash_of(tools)

    def passes(command: list[str], source: Path) -> bool:
        mark = passed / hash_of(f"{tools_hash}{command}{text_with_includes(source)}")
        if mark.exists():
            return True
        result = subprocess.run(command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode == 0:
            mark.touch()
        else:
            print(result.stdout, flush=True)
        return result.returncode == 0

    names = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp").splitlines()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = []
        for unit in units_of(builds, set(map(Path, names))):
            flags = [*SHARED_FLAGS, "-include-pch", header, "-I.", *unit.flags]
            # The static analyzer follows included source files only if the main file has "UnifiedSource" in its name.
            source = Path(cache_directory, f"UnifiedSource-{hash_of(str(unit.files[0]))}.cpp")
            source.write_text("".join(f'#include "{file}"  // NOLINT(*-suspicious-include)\n' for file in unit.files))
            checks = [TEST_CHECKS] if any(file.name.endswith("_test.cpp") for file in unit.files) else []
            tidy = [clang_tidy, "--quiet", "--config-file=.clang-tidy", *checks, str(source), "--", *flags]
            results.append(pool.submit(passes, tidy, source))
            for file in unit.files if len(unit.files) > 1 and not checks else []:
                results.append(pool.submit(passes, [clang, "-fsyntax-only", "-w", *flags, str(file)], file))
    return 0 if all(result.result() for result in results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
