"""The page's longest task in a room of 1,000 on 100x100: `python benchmarks/web_client.py`."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import quantiles

from playwright.sync_api import Browser, Page, sync_playwright

from minepot.harness.children import run_child, run_server
from minepot.protocol import Address

PLAYERS = 1_000
SIDE = 100
TARGET_MS = 100
PATIENCE_MS = 180_000
DEVICES = {
    "phone, 360x740": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop, 1920x1080": {"viewport": {"width": 1920, "height": 1080}},
}


@contextmanager
def crowded_room(page: Page) -> Iterator[None]:
    """The page is the host, and the others are bots."""
    with run_server("--match", "30s", "--round", "6s", "--hold", "1s") as (server, address):
        set_up_room(page, address)
        with run_child("bots", address, "--count", PLAYERS - 1, "--think", "3s") as bots:
            if os.name == "posix":  # in real play they have machines of their own
                for child in (server, bots):
                    os.setpriority(os.PRIO_PROCESS, child.process.pid, 19)
            yield


def set_up_room(page: Page, address: Address) -> None:
    page.goto(f"http://{address.host_and_port}/")
    page.get_by_role("button", name="Join").click()
    page.get_by_role("switch", name="Allow odds").click()
    page.get_by_role("button", name="Custom").click()
    for label, text in {"Columns": SIDE, "Rows": SIDE, "Mines": ""}.items():
        page.get_by_label(label).fill(str(text))
    page.get_by_role("button", name="Apply").click()


def play(page: Page) -> None:
    """By keys and plain selectors, since Playwright's search by role would be the page's longest task."""

    def shows(selector: str) -> bool:
        return page.evaluate("selector => Boolean(document.querySelector(selector))", selector)

    page.wait_for_function(f"() => document.querySelector('.pager')?.textContent.endsWith('{PLAYERS:,}')")
    page.click(".bar .accent")
    page.wait_for_selector(".dashboard")
    keys = ["o", *"------", "l", *"+++", "l", "0"]  # odds, out to the whole board, the last round, and back
    while not shows(".verdict"):
        for key in ("ArrowDown", "ArrowRight", "m", keys[0]):
            page.keyboard.press(key)
        keys.append(keys.pop(0))
        page.evaluate("document.querySelector('.pager button:last-child')?.click()")
        page.wait_for_timeout(500)
    page.wait_for_timeout(3_000)


def tasks_of(browser: Browser, page: Page) -> list[dict[str, int]]:
    """Every task of the page's main thread during a match, from Chromium's own trace."""
    with crowded_room(page):
        browser.start_tracing(page=page, categories=["toplevel"])
        play(page)
        events = json.loads(browser.stop_tracing())["traceEvents"]
    named = [event for event in events if event["name"] == "thread_name"]
    threads = {(event["pid"], event["tid"]) for event in named if event["args"]["name"] == "CrRendererMain"}
    tasks = [event for event in events if event["name"] == "ThreadControllerImpl::RunTask"]
    by_thread = [[task for task in tasks if (task["pid"], task["tid"]) == thread] for thread in threads]
    busiest = max(by_thread, key=len)  # the others draw Chromium's own interface
    return [task for task in busiest if "tdur" in task]


def main() -> None:
    print(f"{'ms':32}", *(f"{name:>7}" for name in ("tasks", "p99", "worst", "target")))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, device in DEVICES.items():
            page = browser.new_page(locale="en", **device)
            page.set_default_timeout(PATIENCE_MS)
            tasks = tasks_of(browser, page)
            page.close()
            for what, field in ((name, "dur"), ("  of which its own CPU time", "tdur")):
                times_ms = [task[field] / 1000 for task in tasks]
                p99 = quantiles(times_ms, n=100)[98]
                print(f"{what:32} {len(tasks):7} {p99:7.1f} {max(times_ms):7.1f} {TARGET_MS:7}")


if __name__ == "__main__":
    main()
