"""Drives Chromium as a reader of a report would."""

import json

from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class Reader:
    def __init__(self, driver):
        self.driver = driver
        self.roots = set()

    def screen(self, width=1366, height=768, scheme="light"):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, address, fragment=""):
        """Opens a file or a URL."""
        address = address if isinstance(address, str) else address.as_uri()
        self.roots.add(address.rpartition("/")[0] + "/")
        self.driver.get("about:blank")
        self.driver.get(address + fragment)
        self.settle()

    def settle(self):
        """Waits until the tables in view, or the case that the address names, have been drawn."""
        ready = """
            const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.offsetParent);
            if (location.hash.startsWith("#case=")) {
              const id = decodeURIComponent(location.hash.slice(6));
              return shown(".case-view h1").some((one) => one.textContent === id);
            }
            const page = location.hash.startsWith("#page=") ? `[data-page="${location.hash.slice(6)}"]` : "article";
            return document.readyState === "complete" && shown(page).length === 1
              && shown(".grid").every((grid) => grid.querySelector(".controls, p.bad"));"""
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda driver: driver.execute_script(ready))

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def all(self, selector):
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())", selector
        )

    def texts(self, selector):
        return self.evaluate("arguments[0].map((one) => one.textContent)", self.all(selector))

    def one(self, selector, text=None):
        """Returns the first matching element that is displayed."""
        return self.all(selector)[0 if text is None else self.texts(selector).index(text)]

    def click(self, selector, text=None):
        target = self.one(selector, text)
        self.evaluate("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", target)
        target.click()
        self.settle()

    def choose(self, selector, option):
        Select(self.one(selector)).select_by_visible_text(option)

    def filter(self, words):
        field = self.one("[name=filter]")
        field.clear()
        field.send_keys(words)

    def rows(self):
        """Returns the rows of the sortable table."""
        return self.evaluate(
            "arguments[0].map((row) => [...row.cells].map((cell) => cell.textContent))", self.all(".grid tbody tr")
        )

    def text(self):
        return self.driver.find_element(By.TAG_NAME, "main").text

    def console(self):
        """Returns the console's messages since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """Returns the URLs that pages have requested since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        return [one["params"]["request"]["url"] for one in events if one["method"] == "Network.requestWillBeSent"]
