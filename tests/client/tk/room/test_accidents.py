"""Nothing final happens by accident."""

import pytest

from minepot.protocol.requests import Stop
from tests.support.window_match import MINE, SAFE, call_by_wire, start


@pytest.fixture
def hurry(monkeypatch):
    """Once this is called, every press comes just after its button has appeared."""
    return lambda: monkeypatch.setattr("minepot.client.tk.widgets.controls.GUARD_S", 600)


@pytest.fixture
def requests(table, monkeypatch):
    session, sent = table[0].visit.session, []
    send = session.send
    monkeypatch.setattr(session, "send", lambda request: sent.append(request.type) or send(request))
    return sent


def test_a_late_click_or_key_leaves_the_results_on_show(ann, requests, hurry):
    start(ann)
    hurry()
    ann.send(Stop())
    for caption in ("Rematch", "Back to Lobby", "Review"):
        ann.press(caption)
    ann.keys("space", "Return")
    assert requests == ["start", "stop"]
    assert ann.shows("Back to Lobby")
    assert ann.app.focus_lastfor() is ann.page.results.board.canvas


def test_a_double_click_neither_confirms_a_dialog_nor_presses_what_lay_beneath(ann, requests, hurry):
    ann.press("Invite")
    hurry()
    ann.press("Back")
    ann.press("Back")
    ann.press("Start Game")
    assert not ann.app.has_dialog
    ann.page.ask_to_close(pytest.fail)
    ann.press("Leave")
    assert requests == []
    assert ann.visit.session.online


def test_leaving_asks_first_where_something_would_be_lost(ann):

    def is_asked(words):
        ann.press("Back")
        assert ann.shows(words)
        ann.press("Cancel")

    is_asked("You are the host.")
    start(ann)
    is_asked("The match goes on without you.")


def test_a_toast_goes_in_time_and_with_its_match(table):
    ann, bob = table
    type(ann.app).say(ann.app, "Soon gone", seconds=0)
    ann.until(lambda: ann.app.toast is None)
    start(ann)
    ann.call(MINE, True)
    call_by_wire(bob, SAFE, False)
    ann.sees("Right")
    ann.send(Stop())
    ann.press("Rematch")
    ann.until(lambda: ann.view.match == 2 and ann.shows("Time to pick"))
    assert not ann.shows("Right")
