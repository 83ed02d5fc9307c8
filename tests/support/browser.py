"""Real pages in Chromium, found and driven by the roles and names that a screen reader hears."""

import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import cannot_run, program
from tests.support.sockets import PATIENCE_S, wait_until

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 740, "height": 360}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# Opening it reveals A1 alone. The mines are B1, E1 and A3.
LAYOUT = ["o*..*", ".....", "*...."]
B1, C1, D1, E1, A2, B2, C2 = (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1), (1, 2)

KEEP_WHAT_IS_TOLD = """
window.told = [];
new MutationObserver(() => {
    const text = document.querySelector("[role=status]")?.textContent ?? "";
    if (text !== window.lastTold) told.push((window.lastTold = text));
}).observe(document, {subtree: true, childList: true, characterData: true});
"""

# Without these, each new window starts two more processes, which no test uses.
_UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=1000 * PATIENCE_S)


@contextmanager
def chromium(*flags):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-features={_UNUSED}", *flags])


def link_to(address):
    return f"http://{address.host}:{address.port}/{address.room}"


def start(hal, *tabs):
    hal.send("start")
    hal.until("round")
    for tab in tabs:
        tab.sees("Time to pick")


class Tab:
    def __init__(self, page):
        self.page = page
        self.status = page.get_by_role("status")
        self.sheet = page.get_by_role("dialog")
        self.own_score = page.locator("[aria-current] b")

    # Looking

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cell(self, name):
        return self.page.get_by_role("gridcell", name=re.compile(f"^{name},"))

    def row(self, name):
        return self.page.get_by_role("listitem").filter(has=self.page.get_by_text(name, exact=True))

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def hears(self, text):
        expect(self.status).to_contain_text(text)

    def is_told(self, text):
        """A toast could pass unseen on a busy machine, so any line since the last such check counts."""
        wait_until(lambda: any(text in line for line in self.page.evaluate("told.splice(0)")))

    def sees_cell(self, name):
        expect(self.cell(name.partition(",")[0])).to_have_accessible_name(name)

    def sees_round(self, number):
        expect(self.page.locator(".dashboard b").nth(1)).to_have_text(str(number))

    def accessibility_faults(self):
        if not _AXE.exists():
            cannot_run("the accessibility check needs axe-core (npm install)")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_AXE.read_text("utf-8"))
        report = self.page.evaluate("axe.run({resultTypes: ['violations']})")
        return [(fault["id"], node["html"]) for fault in report["violations"] for node in fault["nodes"]]

    # Acting

    def another_tab(self, link):
        other = Tab(self.page.context.new_page())
        other.page.goto(link)
        return other

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def confirm(self, name):
        self.sheet.get_by_role("button", name=name, exact=True).click()

    def flip(self, name):
        self.page.get_by_role("switch", name=name).click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def try_to_join(self, name, watch=False):
        self.fill("Nickname", name)
        if watch:
            self.flip("Only watch")
        self.press("Join")

    def join(self, name, watch=False):
        self.try_to_join(name, watch)
        self.sees("In the room")
        return self

    def call(self, cell, mine):
        self.cell(cell).click()
        self.press("Mine" if mine else "Not a mine")
