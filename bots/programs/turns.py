"""A turn is a `RoomView` written as one line for a program. `TurnView` makes it a view again."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import orjson
from attrs import asdict, frozen

from minepot.engine.scoring import SMALLEST_POT
from minepot.protocol import events
from minepot.protocol.requests import VERSION
from minepot.protocol.settings import Settings
from minepot.protocol.strict import strict_converter
from minepot.protocol.view import RoomView

from ..strategy import Odds

SEED_BITS = 31  # fits an integer of any language

_converter = strict_converter()


@frozen
class _Seen:
    """This is the part of a turn that a view is built from."""

    room: str
    match: int
    round: int
    board: events.Rows
    mines: int
    pot: int
    match_ms: int
    you: events.Player
    players: tuple[events.Player, ...]
    total: int
    host: int | None
    settings: Settings
    last_reveal: events.Reveal | None
    last_outcome: events.Outcome | None


def encode_turn(view: RoomView, odds: Odds | None, *, match: int, seed: int, move_ms: int) -> bytes:
    after_round_ms = round((view.match_ends_at - view.round_ends_at) * 1000)
    turn = {
        "type": "turn",
        "board": view.board,
        "hidden_cells": view.hidden_cells,
        "odds": odds,
        "seed": seed,
        "move_ms": move_ms,
        "room": view.room,
        "match": match,
        "round": view.round,
        "mines": view.mines,
        "pot": view.pot,
        "match_ms": after_round_ms + view.settings.round_ms,
        "you": view.you,
        "players": view.players,
        "total": view.total,
        "host": view.host,
        "settings": view.settings,
        "last_reveal": view.last_reveal,
        "last_outcome": view.last_outcome,
    }
    return orjson.dumps(turn, default=partial(asdict, recurse=False), option=orjson.OPT_APPEND_NEWLINE)


class TurnView(RoomView):
    """This is the view that a turn was made from. Its clock stands at 0 as the round begins."""

    def __init__(self, turn: dict[str, Any] | _Seen) -> None:
        super().__init__()
        seen = turn if isinstance(turn, _Seen) else _converter.structure(turn, _Seen)
        # A turn has the viewer first. The server lists the host, then people, bots and spectators.
        listed = sorted(
            seen.players,
            key=lambda player: (player.id != seen.host, player.role == "spectator", player.bot, player.id),
        )
        for event in (
            events.Welcome(VERSION, seen.room, "", seen.you),
            events.NewSettings(seen.settings),
            events.Roster(seen.host, seen.total, tuple(listed)),
            events.Match(seen.match, seen.mines, seen.board),
            events.Round(seen.match, seen.round, seen.pot, seen.settings.round_ms, seen.match_ms),
        ):
            self.apply(event, now=0)
        self.last_reveal = seen.last_reveal
        self.last_outcome = seen.last_outcome


def position_view(rows: Sequence[str], mines: int, round: int, name: str) -> RoomView:
    """Return the view of a lone player who meets this position in that round of a match."""
    you = events.Player(1, name, None, True, True, "player", 0, 0, None)
    rules = Settings(rows=len(rows), cols=len(rows[0]), mines=mines)
    position = "check", 1, round, tuple(rows), mines, SMALLEST_POT, rules.match_ms
    return TurnView(_Seen(*position, you, (you,), 1, you.id, rules, None, None))


def odds_in(turn: dict[str, Any]) -> Odds | None:
    return tuple(map(tuple, turn["odds"])) if turn["odds"] else None
