import pytest

from minepot.protocol.requests import Stop
from tests.support.reviews import data_in
from tests.support.window_match import MINE, SAFE, seat_two, start


@pytest.fixture
def loser(desktop, room):
    ann, bob = seat_two(desktop, room)
    start(ann, bob)
    ann.call(MINE, True)
    bob.call(SAFE, True)
    bob.sees("Wrong")
    ann.visit.session.send(Stop())
    return bob


def test_review_opens_your_own_story_in_the_browser_or_says_where_it_is(loser, home, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or len(opened) == 1)
    loser.press("Review")
    loser.until(lambda: opened)
    file = home.resolve() / "review.html"
    data = data_in(file)
    assert opened == [file.as_uri()]
    assert (data["you"], data["language"]) == (loser.view.you.id, "en")
    assert [player["score"] for player in data["review"]["players"]] == [5, -2]
    loser.press("Review")
    loser.sees("No browser would open")
