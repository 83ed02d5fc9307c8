import csv

import pytest

from minepot.protocol.requests import AddBot, Start, Stop
from tests.support.reviews import data_in
from tests.support.window_match import play_one_round


@pytest.fixture
def loser(table):
    return play_one_round(table, ann_is_right=False)


@pytest.fixture
def saved_scores(tmp_path, monkeypatch):
    file = tmp_path / "scores.csv"
    monkeypatch.setattr("tkinter.filedialog.asksaveasfilename", lambda **options: str(file))

    def save(window):
        window.press("Save Scores")
        window.sees("Saved as scores.csv.")
        return list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))

    return save


def test_review_opens_your_own_story_in_the_browser_or_says_where_it_is(loser, private_home, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or len(opened) == 1)
    loser.press("Review")
    loser.until(lambda: opened)
    file = private_home.resolve() / "review.html"
    data = data_in(file)
    assert opened == [file.as_uri()]
    assert (data["you"], data["language"]) == (loser.view.you.id, "en")
    assert [player["score"] for player in data["review"]["players"]] == [5, -2]
    loser.press("Review")
    loser.sees("No browser would open")


def test_an_award_is_shown_to_its_winner_until_the_next_match(table):
    ann = play_one_round(table, ann_is_right=True)
    ann.sees("Boldest right call")
    ann.send(Start(), Stop())
    ann.sees("Game over")
    assert not ann.shows("Boldest right call")


def test_another_s_award_is_not_shown(loser):
    loser.until(lambda: loser.visit.reviews.awards)
    loser.app.refresh()
    assert not loser.shows("Boldest right call")


def test_the_lobby_leads_back_to_the_results(loser):
    loser.press("Back to Lobby")
    assert not loser.shows("Rank 2 of 2")
    loser.press("Last Results")
    assert loser.shows("Rank 2 of 2")
    assert loser.button("Review")


def test_saved_scores_keep_chinese_and_a_formula_stays_text(table, saved_scores):
    ann, bob = table
    ann.visit.rename("小明")
    bob.send("rename", name="=1+1")
    ann.sees("=1+1")
    play_one_round(table, ann_is_right=True)
    assert saved_scores(ann) == [
        ["Nickname", "Rank", "Score", "Total", "Bot", "Matches", "Wins"],
        ["小明", "1", "5", "5", "0", "1", "1"],
        ["'=1+1", "2", "-2", "-2", "0", "1", "0"],
    ]


def test_saved_scores_have_the_players_past_the_first_hundred(window, saved_scores):
    window.create_room("Ann")
    window.send(*[AddBot()] * 204, Start(), Stop())
    names = {row[0] for row in saved_scores(window)[1:]}
    assert names == {"Ann", *(f"Random {number}" for number in range(2, 206))}


def test_saved_scores_have_whoever_missed_the_last_match(table, saved_scores):
    ann, bob = table
    play_one_round(table, ann_is_right=False)
    bob.send("leave")
    bob.until("bye")
    ann.send(AddBot(), Start(), Stop())
    ann.until(lambda: ann.view.standings and ann.view.standings.match == 2)
    assert [row for row in saved_scores(ann) if row[0] in ("Ann", "Bob")] == [
        ["Ann", "1", "0", "-2", "0", "1", "0"],
        ["Bob", "", "", "5", "0", "1", "1"],
    ]
