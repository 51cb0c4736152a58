"""Starts headless Chromium, for the tests and for the benchmark of reports."""

import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def start_chromium() -> webdriver.Chrome:
    """Returns a browser that logs its console and its requests, and cannot resolve any host name."""
    driver = shutil.which("chromedriver")
    if driver is None:
        raise FileNotFoundError("chromedriver is not on the PATH; Debian's package is chromium-driver")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, which CI jobs often are.
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1366,900"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(driver), options=options)
