"""Real pages in WebKit, the engine of every browser on an iPhone.

Playwright drives only its own build of WebKit, so Debian's is driven through the WebDriver protocol.
"""

import json
import os
import signal
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from PIL import ImageGrab

from tests.support.programs import cannot_run, program
from tests.support.sockets import PATIENCE_S, free_port, wait_until

_FIND = """
const [selector, name] = arguments;
if (document.body?.hasAttribute("aria-disabled")) return null;
const found = [...document.querySelectorAll(selector)].find((node) => {
    const label = node.getAttribute("aria-label") ?? node.textContent;
    const fits = !name || label === name || label.startsWith(`${name},`);
    return fits && !node.disabled && node.getClientRects().length;
});
found?.scrollIntoView({block: "nearest"});
return found ?? null;
"""


@contextmanager
def open_webkit(width, height):
    """Yields a window on a display of its own. WebKit makes none narrower than 447 px."""
    driver, xvfb = program("WebKitWebDriver"), program("Xvfb")
    browsers = sorted(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    if not browsers:
        cannot_run("WebKit's MiniBrowser is not installed")
    screen = ["-screen", "0", f"{width}x{height}x24"]
    with _running([xvfb, "-displayfd", "1", *screen, "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        display, port = f":{int(server.stdout.readline())}", free_port()
        settings = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "LANGUAGE": "en"}
        with _running([driver, f"--port={port}"], env=os.environ | settings):
            window = WebKit(port, display, browsers[-1])
            window.command("window/rect", x=0, y=0, width=width, height=height)
            yield window


@contextmanager
def _running(command, **options):
    """The program ends together with all that it has started."""
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


class WebKit:
    def __init__(self, port, display, browser):
        self._port, self._display, self._path = port, display, ""
        options = {"webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation"]}}

        def new_session():
            with suppress(ConnectionRefusedError):
                return self.command("session", capabilities={"alwaysMatch": options})

        self._path = f"/session/{wait_until(new_session)['sessionId']}"

    def command(self, name, **fields):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)) as connection:
            connection.request("POST", f"{self._path}/{name}", json.dumps(fields))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def run(self, script, *arguments):
        return self.command("execute/sync", script=script, args=arguments)

    def open(self, link):
        self.command("url", url=link)
        self.run("window.faults = []; addEventListener('error', ({message}) => faults.push(message))")
        self.run("addEventListener('unhandledrejection', ({reason}) => faults.push(String(reason)))")

    # Looking

    def sees(self, text):
        wait_until(lambda: text in self.run("return document.body.innerText"))

    def picture(self, selector):
        """Returns what the display shows of an element. The driver's own screenshot hangs."""
        box = self.run("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)
        whole = ImageGrab.grab(xdisplay=self._display)
        toolbar = whole.height - self.run("return innerHeight")
        return whole.crop((box["left"], box["top"] + toolbar, box["right"], box["bottom"] + toolbar))

    # Acting

    def press(self, name, selector="button"):
        self.command(f"{self._element(selector, name)}/click")

    def fill(self, field, text):
        self.command(f"{self._element(f'[name={field}]')}/value", text=text)

    def call(self, cell, mine):
        self.press(cell, "[role=gridcell]")
        self.press("Mine" if mine else "Not a mine")

    def _element(self, selector, name=""):
        """It waits for the element to be on show, and for the page to take input."""
        (reference,) = wait_until(lambda: self.run(_FIND, selector, name)).values()
        return f"element/{reference}"
