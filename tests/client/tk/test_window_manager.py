"""The main paths under Openbox, by xdotool: a window manager's grabs send events that bare Xvfb does not."""

import os
import shutil
import subprocess

import pytest

from minepot.client.tk import desktop as system
from tests.support.programs import cannot_run
from tests.support.window_match import set_up
from tests.support.windows import open_desktop, start_xvfb

LAYOUT = ("o.*", "...")  # C1 and C2 are left hidden
M_KEY = 58  # by its place on the keyboard


def run(*command):
    subprocess.run([str(word) for word in command], check=True, timeout=30)


@pytest.fixture(scope="module")
def managed_display():
    if missing := [tool for tool in ("Xvfb", "openbox", "xdotool", "setxkbmap") if not shutil.which(tool)]:
        cannot_run(f"the tests under a window manager need {', '.join(missing)}")
    _xvfb, display = start_xvfb()
    command = ["openbox", "--startup", "echo ready"]
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as openbox:
        openbox.stdout.readline()
        yield display
        openbox.terminate()


@pytest.fixture
def pair(managed_display, room, monkeypatch):
    """Ann is host, and in front."""
    monkeypatch.setenv("DISPLAY", managed_display)
    with open_desktop() as desktop:
        bob, ann = desktop.open(), desktop.open()
        bob.app.geometry("+1100+0")
        ann.until(lambda: bob.app.winfo_rootx() >= 1100)
        ann.sit_down(room, "Ann")
        bob.sit_down(room, "Bob")
        set_up(ann, layout=LAYOUT)
        ann.sees("Bob")
        click(ann, ann.page.title, 3, 3)
        ann.until(lambda: system.is_in_front(ann.app))
        yield ann, bob


def point(window, widget, x, y):
    window.settle()
    run("xdotool", "mousemove", widget.winfo_rootx() + x, widget.winfo_rooty() + y)
    window.settle()


def click(window, widget, x, y):
    point(window, widget, x, y)
    run("xdotool", "click", 1)


def press(window, caption):
    button = window.until(lambda: window.button(caption))
    window.until(lambda: button.instate(["!disabled"]))
    click(window, button, 8, 8)


def keys(*names):
    run("xdotool", "key", *names)


def tab_to(window, widget):
    for _ in range(20):
        before = window.app.focus_get()
        if before is widget:
            return
        keys("Tab")
        window.until(lambda before=before: window.app.focus_get() is not before)
    pytest.fail(f"Tab never came to {widget}")


def in_round(window, number):
    window.until(lambda: window.view.round == number and window.visit.session.can_pick and window.board.drawn)


def test_a_match_is_played_by_mouse_and_a_click_on_the_cross_kicks(pair):
    ann, bob = pair
    press(ann, "Start Game")
    in_round(ann, 1)
    point(ann, ann.board.canvas, *ann.middle_of(ann.board.box_of((0, 2))))
    run("xdotool", "mousedown", 1)
    ann.until(lambda: ann.board.drawn[0, 2].mark == "pressed")
    run("xdotool", "mouseup", 1)
    ann.until(lambda: ann.board.popup.buttons)
    click(ann, ann.board.canvas, *ann.middle_of(ann.board.popup.buttons[True]))
    ann.sees("You called C1 a mine.")
    rows = ann.players
    point(ann, rows.canvas, 5, rows.row_height + 5)
    cross = ann.until(lambda: rows.canvas.find_withtag("cross"))[0]
    click(ann, rows.canvas, *map(int, rows.canvas.coords(cross)))
    press(ann, "Kick")
    bob.sees("The host removed you")
    in_round(ann, 2)
    click(ann, ann.board.canvas, *ann.middle_of(ann.board.box_of((1, 2))))
    ann.until(lambda: ann.board.popup.buttons)
    click(ann, ann.board.canvas, *ann.middle_of(ann.board.popup.buttons[False]))
    ann.sees("You win!")
    assert ann.shows("2 right · 0 wrong")


@pytest.mark.parametrize("layout", ["ru", pytest.param("gr", marks=pytest.mark.long)])
def test_a_match_a_rematch_and_a_kick_need_only_the_keys_under_any_layout(pair, layout, request):
    ann, bob = pair
    keys("Return")
    run("setxkbmap", layout)
    request.addfinalizer(lambda: run("setxkbmap", "us"))
    typed = []
    in_round(ann, 1)
    ann.board.canvas.bind("<KeyRelease>", lambda event: typed.append(event.keysym))
    keys("Up", "Up", "Right", "Right", M_KEY)
    ann.sees("You called C1 a mine.")
    ann.until(lambda: {"Cyrillic_softsign", "Greek_mu"} & set(typed))
    in_round(bob, 1)
    bob.visit.session.pick(1, 2, False)
    ann.sees("Rematch")
    keys("Return")
    ann.until(lambda: ann.view.match == 2 and ann.shows("Time to pick"))
    tab_to(ann, ann.players.canvas)
    keys("Down", "Delete")
    ann.sees("Remove Bob?")
    tab_to(ann, ann.button("Kick"))
    keys("Return")
    bob.sees("The host removed you")


def test_a_round_calls_only_the_window_that_is_behind(pair, monkeypatch):
    ann, bob = pair
    rung = []
    monkeypatch.setattr(type(ann.app), "bell", lambda app: rung.append(app))
    press(ann, "Start Game")
    bob.until(lambda: bob.app.title() == "Your pick! · Minepot")
    in_round(ann, 1)
    assert rung == [bob.app]
    press(bob, "Alerts")
    bob.until(lambda: bob.app.title() == "Minepot" and not bob.app.preferences.current.alerts)
    press(ann, "Stop Game")
    ann.sees("Stop the match?")
    press(ann, "Stop Game")
    ann.sees("Rematch")
    rung.clear()
    press(ann, "Rematch")
    bob.until(lambda: bob.view.match == 2 and bob.shows("Time to pick"))
    assert rung == []
