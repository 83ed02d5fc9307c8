import gc
import os
import shutil
from importlib.util import find_spec
from itertools import count

import pytest
from attrs import evolve

from minepot.harness.children import run_server
from tests.support.programs import cannot_run
from tests.support.relay import Relay
from tests.support.sockets import KEEP_SILENT_WIRES
from tests.support.window_match import set_up

_room_numbers = count(1)


class _NeedsTkinter(pytest.Module):
    def collect(self):
        if not (find_spec("tkinter") and find_spec("_tkinter")):
            cannot_run("this Python has no tkinter")
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return _NeedsTkinter.from_parent(parent, path=module_path)


@pytest.fixture(scope="session")
def display():
    """Xvfb comes first even on a desktop, where the windows would fight its user for the pointer."""
    from tests.support.windows import has_display, start_xvfb

    if shutil.which("Xvfb"):
        _xvfb, os.environ["DISPLAY"] = start_xvfb()
    elif not has_display():
        cannot_run("the window's tests need a display, or Xvfb (apt install xvfb)")
    gc.collect()
    gc.freeze()  # each test ends with a collection, which need not go through the whole suite again


@pytest.fixture(autouse=True)
def no_guard(monkeypatch):
    """A test presses a button as soon as it appears, which no person means to do."""
    monkeypatch.setattr("minepot.client.tk.widgets.controls.GUARD_S", 0)


@pytest.fixture
def desktop(display):
    from tests.support.windows import open_desktop

    with open_desktop() as desktop:
        yield desktop


@pytest.fixture
def window(desktop):
    return desktop.open()


@pytest.fixture(scope="session")
def server():
    with run_server(*KEEP_SILENT_WIRES, "--allow-fixed-boards") as (_child, address):
        yield address


@pytest.fixture
def room(server):
    """The address of a room that nobody has used."""
    return evolve(server, room=f"room-{next(_room_numbers)}")


@pytest.fixture
def relay(room):
    relay = Relay(room)
    yield relay
    relay.close()


@pytest.fixture
def table(window, room, connect):
    """Ann hosts in a window. Bob has only a socket, which is far quicker where nobody looks at his screen."""
    window.sit_down(room, "Ann")
    bob = connect(room).join(room=room.room, name="Bob")
    set_up(window)
    window.sees("Bob")
    return window, bob


@pytest.fixture
def ann(table):
    return table[0]


@pytest.fixture
def pair(window, desktop, room):
    """Ann hosts, and Bob has a window too."""
    bob = desktop.open()
    window.sit_down(room, "Ann")
    bob.sit_down(room, "Bob")
    set_up(window)
    window.sees("Bob")
    return window, bob
