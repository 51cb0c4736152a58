"""Times `gpuqual report` on many large runs, and its pages in Chromium.

From the root of the checkout: /usr/bin/python3 -m bench.report_scale
"""

import argparse
import functools
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.synthetic_runs import Case, write_run

REPEATS = 3


def megabytes_in(directory: Path) -> float:
    return sum(file.stat().st_size for file in directory.rglob("*") if file.is_file()) / 1e6


def time_report(gpuqual: str, runs: Path, site: Path) -> None:
    shutil.rmtree(site, ignore_errors=True)
    start = time.monotonic()
    process = subprocess.Popen([gpuqual, "report", runs, "-o", site], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"gpuqual report ended with {os.waitstatus_to_exitcode(status)}")
    seconds = time.monotonic() - start
    print(f"report: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB, {megabytes_in(site):.0f} MB written")


def time_pages(site: Path) -> None:
    """Times each page from the start of navigation to the first frame with content, in a new browser each time."""
    from tests.report.site.chromium import start_chromium

    drawn = """const [selector, done] = arguments;
        const look = () => requestAnimationFrame(
          document.querySelector(selector) ? () => setTimeout(() => done(performance.now())) : look);
        look();"""
    for page, selector in (("index.html", "td"), ("fft.html", ".controls"), (f"index.html#case={Case(0).id}", "pre")):
        seconds = []
        for _ in range(REPEATS):
            with start_chromium() as browser:
                browser.get(f"{site.as_uri()}/{page}")
                seconds.append(browser.execute_async_script(drawn, selector) / 1000)
        print(f"{page}: {min(seconds):.2f} to {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpuqual", default="build/bin/gpuqual", help="the program to time")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--cases", type=int, default=25_000, help="in each run")
    parser.add_argument("--timed-every", type=int, default=1, metavar="N", help="one case in N is timed")
    parser.add_argument("--no-browser", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the runs and the site in this new directory")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.keep or Path(scratch)).resolve()
        numbers = range(options.runs)
        write = functools.partial(write_run, count=options.cases, timed_every=options.timed_every)
        with ProcessPoolExecutor() as pool:
            list(pool.map(write, [directory / "runs" / str(number) for number in numbers], numbers))
        print(f"{options.runs} runs of {options.cases} cases: {megabytes_in(directory / 'runs'):.0f} MB of records")
        os.sync()
        for _ in range(REPEATS):
            time_report(options.gpuqual, directory / "runs", directory / "site")
        if not options.no_browser:
            time_pages(directory / "site")


if __name__ == "__main__":
    main()
