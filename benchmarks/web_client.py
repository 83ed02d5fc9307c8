"""Measures the web page in Chromium, beside another version of it: `python benchmarks/web_client.py`.

`load` is the time until the join form is drawn, with an empty cache on a slow link. `tasks` is the longest
task while the page hosts a room of 1,000 on 100x100. `--against` takes another version's `minepot` command.
"""

import json
import os
import shutil
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles

from playwright.sync_api import Browser, Page, sync_playwright

from minepot.harness.children import minepot_command, run_child
from minepot.protocol import Address
from minepot.runtime.children import Child

LOADS = 7
SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
NOTE_THE_FORM = """new MutationObserver(() => {
    if (document.querySelector(".join")) requestAnimationFrame(() => (window.drawnAt ??= performance.now()));
}).observe(document, {childList: true, subtree: true})"""
PLAYERS = 1_000
SIDE = 100
TARGET_MS = 100
PATIENCE_MS = 180_000
DEVICES = {
    "phone, 360x740": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop, 1920x1080": {"viewport": {"width": 1920, "height": 1080}},
}


@contextmanager
def serving(command: list[str], *options: str) -> Iterator[tuple[Child, Address]]:
    with Child(
        [*command, "serve", "--host", "127.0.0.1", "--port", "0", *options], stdout=subprocess.PIPE
    ) as child:
        assert child.process.stdout
        yield child, Address.parse(child.process.stdout.readline().decode().removeprefix("listening on "))


def load_once(browser: Browser, address: Address) -> tuple[float, int, float]:
    """Returns the milliseconds until the form is drawn, and the requests and kilobytes of the whole load."""
    with browser.new_context(locale="en", **DEVICES["phone, 360x740"]) as context:
        context.add_init_script(NOTE_THE_FORM)
        page, sizes = context.new_page(), []
        network = context.new_cdp_session(page)
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_LINK)
        page.goto(f"http://{address.host_and_port}/", wait_until="networkidle")
        page.wait_for_function("() => window.drawnAt")
        return (
            page.evaluate("drawnAt"),
            len(list(filter(None, sizes))),
            sum(sizes) / 1000,
        )  # a data: URL has 0


def compare_loads(browser: Browser, versions: dict[str, list[str]]) -> None:
    with ExitStack() as servers:
        addresses = [servers.enter_context(serving(command))[1] for command in versions.values()]
        turns = [[load_once(browser, address) for address in addresses] for _ in range(LOADS)]
    print(f"{f'median of {LOADS} loads':40} {'ms':>7} {'requests':>8} {'KB':>7}")
    times_ms = []
    for name, loads in zip(versions, zip(*turns, strict=True), strict=True):
        time_ms, requests, kilobytes = map(median, zip(*loads, strict=True))
        times_ms.append(time_ms)
        print(f"{name:40} {time_ms:7.0f} {requests:8} {kilobytes:7.1f}")
    if len(times_ms) > 1:
        print(f"time against the other: {times_ms[0] / times_ms[1]:.2f}")


@contextmanager
def crowded_room(page: Page, command: list[str]) -> Iterator[None]:
    """The page is the host, and the others are bots."""
    with serving(command, "--match", "30s", "--round", "6s", "--hold", "1s") as (server, address):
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
    keys = ["o", *"-" * 11, "l", *"+++", "l", "0"]  # odds, out to the whole board, the last round, and back
    while not shows(".verdict"):
        for key in ("ArrowDown", "ArrowRight", "m", keys[0]):
            page.keyboard.press(key)
        keys.append(keys.pop(0))
        page.evaluate("document.querySelector('.pager button:last-child')?.click()")
        page.wait_for_timeout(500)
    page.wait_for_timeout(3_000)


def tasks_of(browser: Browser, page: Page, command: list[str]) -> list[dict[str, int]]:
    """Every task of the page's main thread during a match, from Chromium's own trace."""
    with crowded_room(page, command):
        browser.start_tracing(page=page, categories=["toplevel"])
        play(page)
        events = json.loads(browser.stop_tracing())["traceEvents"]
    named = [event for event in events if event["name"] == "thread_name"]
    threads = {(event["pid"], event["tid"]) for event in named if event["args"]["name"] == "CrRendererMain"}
    tasks = [event for event in events if event["name"] == "ThreadControllerImpl::RunTask"]
    by_thread = [[task for task in tasks if (task["pid"], task["tid"]) == thread] for thread in threads]
    busiest = max(by_thread, key=len)  # the others draw Chromium's own interface
    return [task for task in busiest if "tdur" in task]


def compare_tasks(browser: Browser, versions: dict[str, list[str]]) -> None:
    print(f"{'ms':40}", *(f"{name:>7}" for name in ("tasks", "p99", "worst", "target")))
    for name, device in DEVICES.items():
        for version, command in versions.items():
            page = browser.new_page(locale="en", **device)
            page.set_default_timeout(PATIENCE_MS)
            tasks = tasks_of(browser, page, command)
            page.close()
            for what, field in ((f"{name}, {version}", "dur"), ("  of which its own CPU time", "tdur")):
                times_ms = [task[field] / 1000 for task in tasks]
                p99 = quantiles(times_ms, n=100)[98]
                print(f"{what:40} {len(tasks):7} {p99:7.1f} {max(times_ms):7.1f} {TARGET_MS:7}", flush=True)


def main() -> None:
    measures = {"load": compare_loads, "tasks": compare_tasks}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measure", nargs="?", choices=measures, help="the default is both")
    parser.add_argument("--against", metavar="COMMAND", help="as in ../release/.venv/bin/minepot")
    options = parser.parse_args()
    versions = {"this version": minepot_command()} | (
        {"the other": [options.against]} if options.against else {}
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in [options.measure] if options.measure else measures:
            measures[name](browser, versions)


if __name__ == "__main__":
    main()
