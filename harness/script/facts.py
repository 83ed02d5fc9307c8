"""Checks an `expect` against what a client has been sent."""

from minepot.engine.board import HIDDEN, MINE
from minepot.engine.cells import cell_name
from minepot.protocol.events import Player
from minepot.protocol.view import RoomView

from .actor import Actor
from .cast import Cast, Mismatch
from .settings import spell_setting
from .steps import Expect
from .words import quoted

_STATES = ("host", "online", "offline", "gone")  # facts that take no value


async def check_room(cast: Cast, expect: Expect) -> None:
    picker = await cast.earliest(lambda actor: actor.view.pick) if expect.fact == "tally" else None
    observer = picker or await cast.witness()
    subject = cell_name(*expect.subject) if isinstance(expect.subject, tuple) else expect.subject
    heading = f"{expect.fact} {subject}" if subject else expect.fact
    _compare(heading, expect.value, _room_fact(observer.view, expect), observer)


async def check_player(cast: Cast, expect: Expect, name: str) -> None:
    actor = cast.find(name)
    if actor and actor.seat_id is None:
        raise cast.stranger(name)
    if actor and await cast.is_present(actor):
        observer, found = actor, await _own_fact(cast, actor, expect.fact)
    elif expect.fact in ("sees", "lists"):
        raise Mismatch(f"{quoted(name)} is not connected", actor) if actor else cast.stranger(name)
    else:
        observer, found = await cast.witness(), await _fact_from_list(cast, name, expect.fact)
    heading = quoted(name) if expect.fact in _STATES else f"{quoted(name)} {expect.fact}"
    _compare(heading, expect.value, found, observer)


def _compare(heading: str, expected: str, found: str, observer: Actor) -> None:
    if found != expected:
        gap = "\n" if "\n" in expected + found else " "
        raise Mismatch(f"{heading}{gap}{found}", observer, f"{heading}{gap}{expected}")


def _room_fact(view: RoomView, expect: Expect) -> str:
    match expect.fact, expect.subject:
        case "phase", _:
            return view.phase
        case "seats", _:
            return str(view.total)
        case "round" | "pot", _:
            return str(getattr(view, expect.fact))
        case "ended", _:
            return view.standings.reason if view.standings else f"(no result: the phase is {view.phase})"
        case "setting", str(field):
            return spell_setting(getattr(view.settings, field))
        case _ if not view.board:
            return "(no board: no match has started)"
        case _, (int(row), int(col)):
            return _cell_fact(view, expect.fact, row, col)
        case _:
            return "\n".join(view.board)


def _cell_fact(view: RoomView, fact: str, row: int, col: int) -> str:
    rows, cols = len(view.board), len(view.board[0])
    if row >= rows or col >= cols:
        return f"(off the board, which ends at {cell_name(rows - 1, cols - 1)})"
    if fact == "tally":
        return "{} {}".format(*view.tallies.get((row, col), (0, 0)))
    symbol = view.board[row][col]
    return {HIDDEN: "hidden", MINE: "mine"}.get(symbol, symbol)


async def _own_fact(cast: Cast, actor: Actor, fact: str) -> str:
    view = actor.view
    assert view.you
    match fact:
        case "sees":
            return str(sum(map(sum, view.tallies.values())))
        case "lists":
            return " ".join(quoted(player.name) for player in view.players)
        case "rank" if view.standings and view.standings.you:
            return str(view.standings.you.rank)
        case "rank":
            return await _fact_from_list(cast, actor.name, fact)
        case _:
            return _player_fact(view, view.you, fact)


async def _fact_from_list(cast: Cast, name: str, fact: str) -> str:
    """One who left a match is in its leaderboard for longer than in the room's list."""
    listed = await cast.look_up(name, "list") if fact != "rank" else None
    player = listed or await cast.look_up(name, "rank")
    if not (player or cast.knows(name) or await cast.look_up(name, "list")):
        raise cast.stranger(name)
    if fact in ("gone", "offline") and not listed:
        return fact
    if player is None:
        return "(not ranked)" if fact == "rank" else "(gone from the room)"
    return _player_fact((await cast.witness()).view, player, fact)


def _player_fact(view: RoomView, player: Player, fact: str) -> str:
    match fact:
        case "host" if player.id == view.host:
            return fact
        case "host":
            host = next((quoted(each.name) for each in view.listed if each.id == view.host), "nobody")
            return f"is not the host; {host} is"
        case "online" | "offline" | "gone":
            return "online" if player.connected else "offline"
        case "name":
            return quoted(player.name)
        case _:
            return str(getattr(player, fact))
