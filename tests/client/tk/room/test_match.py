import pytest

from minepot.protocol.requests import AddBot, Configure, Start, Stop
from tests.support.window_match import LONG_CLOCKS, MINE, SAFE, start
from tests.support.windows import canvas_texts


def call_icons(window):
    canvas = window.players.canvas
    return {name: len(canvas.find_withtag(name)) for name in ("mine", "tick")}


def test_two_windows_and_a_bot_play_to_the_leaderboard(desktop):
    ann, bob = desktop.open(), desktop.open()
    bob.join(ann.create_room("Ann"), "Bob")
    ann.press("Casual")
    ann.press("Add Bot")
    ann.press("Custom")
    for key, text in {"cols": "3", "rows": "2", "mines": "4", "round_ms": "60,5", "hold_ms": "0"}.items():
        ann.fill(key, text)
    ann.press("Apply")
    bob.sees("3 × 2")
    assert bob.view.settings.round_ms == 60_500
    ann.press("Start Game")

    def play_on():
        for window, index in ((ann, 0), (bob, -1)):
            if window.visit.session.can_pick and window.board.drawn:
                window.hover(window.view.hidden_cells[index])
                window.keys("m")

    while not ann.shows("Back to Lobby"):
        desktop.until(lambda seen=ann.view.round: play_on() or ann.view.round != seen or ann.view.standings)
    bob.sees("Every cell is revealed.")
    ranked = bob.view.standings.players
    assert {player.name for player in ranked} == {"Ann", "Bob", "Casual 3"}
    assert any(player.score for player in ranked if not player.bot)
    shown = canvas_texts(bob.page.results.list.canvas)
    records = [text for text in shown if " right · " in text]
    assert len(records) == 3
    shown = [text for text in shown if text not in records]
    assert shown == [text for player in ranked for text in (str(player.score).replace("-", "−"), player.name)]
    bob.press("Back to Lobby")
    bob.sees("Waiting for Ann to start the game.")


def test_calls_are_secret_until_yours_is_made_and_the_hold_shows_them(pair):
    ann, bob = pair
    ann.send(Configure(hold_ms=60_000))
    start(ann, bob)
    ann.call(MINE, True)
    ann.sees("You called E1 a mine.")
    assert call_icons(bob) == {"mine": 0, "tick": 0}
    assert bob.board.drawn[MINE].tally == (0, 0)
    bob.call(MINE, False)
    for window in (ann, bob):
        window.sees("Revealing in")
        window.until(lambda window=window: call_icons(window) == {"mine": 1, "tick": 1})
        assert window.board.drawn[MINE].tally == (1, 1)
    ann.click_cell(SAFE)
    assert ann.board.popup.cell is None


def test_the_reveal_stands_out_and_each_hears_only_their_own_outcome(pair, room, monkeypatch):
    monkeypatch.setattr("minepot.client.room.story.FRESH_S", 600)
    ann, bob = pair
    start(ann, bob)
    ann.call(MINE, True)
    bob.keys("Up", "Right", "Right", "M")
    ann.sees("Right: E1 was yours alone, +5")
    bob.sees("Wrong: E2 was safe, −2")
    assert not ann.shows("Wrong")
    assert ann.board.drawn[SAFE][:2] == ("3", "fresh")
    assert ann.board.drawn[MINE][:2] == ("*", "right")
    assert bob.board.drawn[SAFE].mark == "wrong"
    monkeypatch.setattr("minepot.client.room.story.FRESH_S", 0)
    ann.until(lambda: ann.board.drawn[SAFE].mark != "fresh")
    assert ann.board.drawn[MINE].mark == "right"


def test_the_popup_opens_on_hidden_cells_only_stays_inside_and_closes(ann):
    start(ann)
    ann.shrink()
    popup = ann.board.popup
    ann.click_cell((0, 0))
    assert popup.cell is None
    for cell, dismiss in [
        (MINE, lambda: ann.keys("Escape")),
        ((2, 0), lambda: ann.click_cell((1, 0))),
        ((2, 4), lambda: ann.click(ann.players.canvas, 5, 5)),
    ]:
        ann.click_cell(cell)
        assert canvas_texts(ann.board.canvas) == ["Not a mine", "Mine"]
        (left, top, right, bottom), (x0, y0, x1, y1) = ann.board.viewport, ann.board.canvas.bbox("popup")
        assert left <= x0 < x1 <= right
        assert top <= y0 < y1 <= bottom
        dismiss()
        assert canvas_texts(ann.board.canvas) == []
    assert ann.visit.session.can_pick


def test_odds_are_offered_only_where_the_host_allows_them(pair):
    ann, bob = pair
    start(ann, bob)
    assert bob.button("Odds") is None
    ann.press("Stop Game")
    ann.press("Stop Game")
    ann.sees("Ann stopped the match.")
    ann.press("Back to Lobby")
    ann.press("Allow odds")
    start(ann, bob)
    bob.press("Odds")
    bob.hover((2, 3))
    bob.until(lambda: canvas_texts(bob.board.canvas) == ["100%"])


@pytest.mark.parametrize(("spectator", "tag"), [(False, "Waiting for next game"), (True, "Watching")])
def test_latecomers_and_spectators_watch_the_board(desktop, room, spectator, tag):
    ann = desktop.open()
    ann.sit_down(room, "Ann")
    ann.send(Configure(**LONG_CLOCKS), AddBot())
    start(ann)
    cy = desktop.open()
    cy.press("Join Room")
    cy.fill("name", "Cy")
    if spectator:
        cy.press("Only watch")
    cy.press("Join")
    cy.sees(tag)
    ann.sees(tag)
    cy.click_cell(cy.view.hidden_cells[0])
    assert cy.board.popup.cell is None
    assert len(cy.board.drawn) == 81


def test_a_new_language_keeps_the_match(ann):
    start(ann)
    ann.call(SAFE, False)
    ann.press("中文")
    ann.sees("你判断 E2 不是雷")
    assert ann.board.drawn[SAFE].mark == "called safe"


def test_past_a_hundred_the_list_and_the_leaderboard_fetch_pages(window):
    window.create_room("Ann")
    window.send(*[AddBot()] * 229)
    window.sees("In the room: 230")
    assert window.shows("230 players will finish this board in a few rounds. Try a larger one.")
    assert len(window.visit.session.players) == 100

    def scroll_to_the_last(canvas):
        window.until(lambda: window.scroll(canvas, 500) or "Random 230" in canvas_texts(canvas))

    scroll_to_the_last(window.players.canvas)
    assert [player.id for player in window.visit.session.players] == list(range(1, 231))
    window.send(Configure(**LONG_CLOCKS, hold_ms=60_000))
    start(window)
    window.call(window.view.hidden_cells[0], True)
    window.until(lambda: sum(call_icons(window).values()))
    window.press("Stop Game")
    window.press("Stop Game")
    window.sees("Back to Lobby")
    scroll_to_the_last(window.page.results.list.canvas)


def test_the_leaderboard_scrolls_by_itself_to_your_row(desktop, room, monkeypatch):
    monkeypatch.setattr("minepot.client.tk.room.results._PAUSE_ON_WINNERS_S", 0)
    ann, bob = desktop.open(), desktop.open()
    ann.sit_down(room, "Ann")
    ann.send(*[AddBot()] * 20)
    ann.sees("In the room: 21")
    bob.sit_down(room, "Bob")
    ann.send(Start(), Stop())
    bob.sees("Back to Lobby")
    bob.until(lambda: "Bob" in canvas_texts(bob.page.results.list.canvas))
    assert bob.page.results.list.top > 0
    assert ann.page.results.list.top == 0
