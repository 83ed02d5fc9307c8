"""Finished matches, made up without a server, and what their pages hold."""

import json
import re

from minepot.engine.board import Board
from minepot.engine.review.record import Entrant, MatchRecord, RoundLog
from minepot.server.room.setup import layout_of


def record_of(layout, log, players, name="p{}", kicks=()):
    """The players are 1 and up. Their ranks and scores are made up."""
    entrants = tuple(Entrant(each, name.format(each), False, each, 0) for each in range(1, players + 1))
    return MatchRecord(
        number=1,
        reason="cleared",
        stopped_by=None,
        layout=tuple(layout),
        players=entrants,
        rounds=log,
        kicks=kicks,
    )


def random_match(rng, rows, cols, mines, players, cells_a_round=None, **options):
    """A match played at random to its end, and the board as each round began."""
    cells = rng.sample(range(rows * cols), mines + 1)
    board, opening = Board(rows, cols, cells[1:]), cells[0]
    board.reveal([opening])
    log, boards = RoundLog(), []
    hidden = rng.sample(range(rows * cols), rows * cols)
    while board.hidden_count:
        boards.append(board.visible_rows())
        while not board.is_hidden(hidden[-1]):
            hidden.pop()
        choices = list(filter(board.is_hidden, hidden[-(cells_a_round or players) :]))
        picks = [(player, rng.choice(choices), rng.random() < 0.4) for player in range(1, players + 1)]
        log.add(len(boards), picks)
        board.reveal([cell for _, cell, _ in picks])
    return record_of(layout_of(board, opening), log, players, **options), boards


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page.read_text("utf-8"))[1])
