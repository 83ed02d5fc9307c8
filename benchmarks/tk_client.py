"""How quickly the window answers: `python benchmarks/tk_client.py`, or under `xvfb-run` with no display."""

import os
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from random import Random
from statistics import median, quantiles

from minepot.client.room.session import Ticket
from minepot.client.tk.app import App
from minepot.client.tk.room.page import enter_room
from minepot.client.tk.shell import Options
from minepot.engine import LEVELS, Level
from minepot.harness.children import run_child, run_server
from minepot.protocol import get_reactor
from minepot.protocol.requests import Configure, Start
from minepot.runtime.home import HOME_VARIABLE

PLAYERS = 1_000
HEARTBEAT_MS = 5


def report(what: str, times_s: list[float], target_ms: int | None = None) -> None:
    figures = (median(times_s), quantiles(times_s, n=100, method="inclusive")[98], max(times_s))
    verdict = ""
    if target_ms:
        over = sum(1000 * each > target_ms for each in times_s)
        verdict = f"{target_ms:7} " + (f"MISSED by {over:,} of them" if over else "met by all")
    print(f"{what:44}{len(times_s):7}", *(f"{1000 * each:7.1f}" for each in figures), verdict)


def painted(app: App, act: Callable[[], object]) -> float:
    started_s = time.perf_counter()
    act()
    app.update_idletasks()
    app.winfo_pointerxy()  # a round trip, so the display has drawn it
    return time.perf_counter() - started_s


def click(app: App, board, cell: tuple[int, int]) -> None:
    (left, top, *_), (x, y, *_) = board.viewport, board.box_of(cell)
    for event in ("<Motion>", "<ButtonPress-1>", "<ButtonRelease-1>"):
        board.canvas.event_generate(event, x=x - left + 3, y=y - top + 3)


def open_level(app: App, level: Level) -> None:
    app.preferences.change(level=level)
    app.solo.open_game()
    app.solo.session.resume()
    app.update()


def time_clicks(app: App, what: str, games: int, *, odds: bool) -> None:
    """Whole games, with every safe cell clicked in a random order."""
    open_level(app, LEVELS["hard"])
    session, rng, times_s = app.solo.session, Random(1), []
    session.show_odds = odds
    for _ in range(games):
        session.restart()
        cells = [(row, col) for row in range(16) for col in range(30)]
        rng.shuffle(cells)
        session.game.lay_mines(mines := session.game.plan_mines(*cells[0]))
        for cell in cells:
            app.update()
            if cell not in mines and session.game.symbol(*cell) == ".":
                times_s.append(painted(app, lambda cell=cell: click(app, app.page.board, cell)))
    report(what, times_s, 50)


def time_largest_board(app: App) -> None:
    open_level(app, Level(100, 100, 1_500))
    board = app.page.board
    click(app, board, (5, 5))
    turns = [{"delta": -120, "state": state} for state in (0, 1) for _ in range(30)]
    report(
        "100x100: scroll",
        [painted(app, lambda t=t: board.canvas.event_generate("<MouseWheel>", **t)) for t in turns],
    )
    report("100x100: zoom", [painted(app, lambda s=s: board.zoom(s)) for s in [-1] * 3 + [1] * 6 + [-1] * 3])


def time_big_room(app: App, side: int) -> None:
    """The gaps in a heartbeat on the window's loop, while its player picks and scrolls through a match."""
    beats, next_beat = [], ""

    def beat() -> None:
        nonlocal next_beat
        beats.append((time.perf_counter(), time.thread_time()))
        next_beat = app.after(HEARTBEAT_MS, beat)

    def play() -> None:
        session, page = app.page.visit.session, app.page
        if session.view.standings:
            app.after(2_000, app.quit)
            return
        if session.view.total == PLAYERS and session.view.phase == "lobby":
            session.send(Start())
        if session.can_pick:
            session.pick(*session.view.hidden_cells[0], mine=True)
        if session.view.phase != "lobby":
            page.players.list.canvas.event_generate("<MouseWheel>", delta=-600)
        app.after(200, play)

    with run_server("--match", "30s", "--hold", "1s") as (server, address):
        visit = enter_room(app, Ticket(address, "Ann"), print)
        while not visit.session.online:
            app.update()
        visit.session.send(Configure(rows=side, cols=side))
        with run_child("bots", address, "--count", PLAYERS - 1, "--think", "3s") as bots:
            if os.name == "posix":  # in real play they have machines of their own
                for child in (server, bots):
                    os.setpriority(os.PRIO_PROCESS, child.process.pid, 19)
            app.update()
            beat()
            play()
            app.mainloop()
            app.after_cancel(next_beat)
            app.go_home()
    wall_s, cpu_s = (
        [after - before for before, after in pairwise(clock)] for clock in zip(*beats, strict=True)
    )
    report(f"Room of {PLAYERS:,} on {side}x{side}: gap in the loop", wall_s, 100)
    report("  of which the window's own CPU time", cpu_s)


def main() -> None:
    with tempfile.TemporaryDirectory() as os.environ[HOME_VARIABLE]:
        app = App(get_reactor(), Options(language="en"))
        try:
            print(f"{'ms':44}{'count':>7}", *(f"{name:>7}" for name in ("median", "p99", "worst", "target")))
            time_clicks(app, "Hard: click to paint", 5, odds=False)
            time_clicks(app, "Hard, odds on: click to paint, before odds", 5, odds=True)
            time_largest_board(app)
            time_big_room(app, 20)
            time_big_room(app, 100)
        finally:
            app.close()


if __name__ == "__main__":
    main()
