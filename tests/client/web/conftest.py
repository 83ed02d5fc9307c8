from itertools import count

import pytest
from attrs import evolve

from minepot.harness.children import run_server
from tests.support.browser import KEEP_WHAT_IS_TOLD, LAYOUT, PHONE, Tab, chromium, link_to, start
from tests.support.screen import PROJECTOR
from tests.support.sockets import KEEP_SILENT_WIRES, PATIENCE_S

_room_numbers = count(1)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright keeps an asyncio loop running on this thread."""
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def web_server():
    with run_server(*KEEP_SILENT_WIRES, "--allow-fixed-boards", "--round", "120s") as (_child, address):
        yield address


@pytest.fixture
def room(web_server):
    """The address of a room that nobody has used."""
    return evolve(web_server, room=f"room-{next(_room_numbers)}")


@pytest.fixture
def open_tab(browser):
    """Each tab is on a device of its own. An exception or a breach of the page's policy fails the test."""
    faults = []

    def heed(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tab(address, device=PHONE, prepare=None, **options):
        context = browser.new_context(**{"locale": "en", "reduced_motion": "reduce", **device, **options})
        context.set_default_timeout(1000 * PATIENCE_S)
        context.add_init_script(KEEP_WHAT_IS_TOLD)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", heed)
        page = context.new_page()
        if prepare:
            prepare(page)
        page.goto(link_to(address))
        return Tab(page)

    yield open_tab
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def host(connect):
    """Seats Hal on a plain socket, as the host of a room with a fixed board and long rounds."""

    def host(address, **settings):
        hal = connect(address).join(name="Hal", room=address.room)
        board = {} if "size" in settings else {"layout": LAYOUT}
        hal.send("configure", **board | {"round_ms": 120_000, "hold_ms": 0} | settings)
        hal.synced()
        return hal

    return host


@pytest.fixture
def playing(open_tab, room, host):
    """Returns Hal's socket and Ann's tab, in the first round of a match."""

    def playing(device=PHONE, **settings):
        hal = host(room, **settings)
        ann = open_tab(room, device).join("Ann")
        start(hal, ann)
        return hal, ann

    return playing


@pytest.fixture
def open_screen(open_tab):
    def open_screen(address, query="screen", device=PROJECTOR, **options):
        return open_tab(evolve(address, room=f"{address.room}?{query}"), device, **options)

    return open_screen


@pytest.fixture
def guests(connect, room):
    return lambda *names: [connect(room).join(name=name, room=room.room) for name in names]
