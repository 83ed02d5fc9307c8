"""Checks an `expect` against what a client has been sent."""

import re

from attrs import evolve

from minepot.engine.board import HIDDEN, MINE
from minepot.engine.cells import cell_name
from minepot.protocol.events import Odds, Player
from minepot.protocol.view import RoomView

from .actor import Actor
from .cast import Cast, Mismatch
from .expect_grammar import SPANS, nickname
from .settings import spell_setting
from .steps import COMPARISONS, Expect
from .words import quoted

_REMOVALS = ("kicked", "banned", "erased")
_STATES = ("host", "online", "offline", "gone", "idle", "active", *_REMOVALS)  # facts that take no value
_OWN = ("sees", "lists")  # facts that only the client itself can show
_NUMBER = re.compile(r"-?[0-9]+")


async def check_room(cast: Cast, expect: Expect) -> None:
    observer = await _observer(cast, expect.fact)
    subject = cell_name(*expect.subject) if isinstance(expect.subject, tuple) else expect.subject
    heading = f"{expect.fact} {subject}" if subject else expect.fact
    if expect.fact in SPANS:
        rows = await cast.totals(expect.fact)
        found = " ".join(f"{quoted(row.name)} {row.points}" for row in rows) or "empty"
    else:
        found = _room_fact(cast, observer.view, expect)
    _compare(heading, _with_doer(cast, expect), found, observer)


async def check_player(cast: Cast, expect: Expect, name: str) -> None:
    actor = cast.find(name)
    if expect.fact == "bye":
        observer, found = await _bye(cast, name)
    elif actor and actor.seat_id is None:
        raise cast.stranger(name)
    elif expect.fact in SPANS:
        observer, found = await cast.witness(), await _column_of_totals(cast, name, expect)
    elif expect.fact in _REMOVALS:
        observer, found = await cast.witness(), _kick(cast, name, expect)
    elif actor and await cast.is_present(actor) and (expect.fact in _OWN or await _knows_best(cast, actor)):
        observer, found = actor, await _own_fact(cast, actor, expect)
    elif actor and expect.fact == "offline" and not await cast.earliest():  # as after a restart
        observer, found = actor, "offline"
    elif expect.fact not in _OWN:
        observer, found = await cast.witness(), await _fact_from_list(cast, name, expect.fact)
    elif actor:
        raise Mismatch(f"{quoted(name)} is not connected", actor)
    else:
        raise cast.stranger(name)
    heading = quoted(name) if expect.fact in _STATES else f"{quoted(name)} {expect.fact}"
    if expect.fact in SPANS:
        heading += f" {expect.subject}"
    _compare(heading, _with_doer(cast, expect), found, observer)


async def _knows_best(cast: Cast, actor: Actor) -> bool:
    """A client that lags or is frozen may not know its own score, or that it has been dropped."""
    return not actor.is_behind or (await cast.witness()).is_behind


async def _column_of_totals(cast: Cast, name: str, expect: Expect) -> str:
    rows, actor = await cast.totals(expect.fact), cast.find(name)
    if actor and actor.view.you:
        listed = await cast.look_up(name, "list")  # the host may have renamed it while it was away
        name = (listed or actor.view.you).name
    row = next((row for row in rows if row.name == name), None)
    return str(getattr(row, str(expect.subject))) if row else "(not in these totals)"


async def _observer(cast: Cast, fact: str) -> Actor:
    """Some facts are told only to some clients."""
    if fact == "ended" and not await cast.earliest():  # a drained server stops as the match ends
        told = (actor for actor in cast.actors.values() if actor.bye and actor.bye.code == "shutdown")
        if observer := next(told, None):
            return observer
    witness = await cast.witness()
    if fact == "tally":
        return await cast.earliest(lambda actor: actor.view.pick) or witness
    if fact == "undecided":
        return await cast.earliest(lambda actor: not actor.view.pick) or witness
    return witness


def _with_doer(cast: Cast, expect: Expect) -> Expect:
    """The server names a host by nickname."""
    if expect.by is None:
        return expect
    actor = cast.find(expect.by)
    name = actor.view.you.name if actor and actor.view.you else expect.by
    return evolve(expect, value=f"{expect.value} by {nickname(name)}")


def _done_by(what: str, host: str | None, expect: Expect) -> str:
    if expect.by is None:
        return what
    return f"{what} by {quoted(host) if host else '(no player)'}"


def _compare(heading: str, expect: Expect, found: str, observer: Actor) -> None:
    if expect.comparison == "=":
        holds, expected = found == expect.value, expect.value
    else:
        compare = COMPARISONS[expect.comparison]
        holds = bool(_NUMBER.fullmatch(found)) and compare(int(found), int(expect.value))
        expected = f"{expect.comparison} {expect.value}"
    if not holds:
        gap = "\n" if "\n" in expected + found else " "
        raise Mismatch(f"{heading}{gap}{found}", observer, f"{heading}{gap}{expected}")


async def _bye(cast: Cast, name: str) -> tuple[Actor, str]:
    actor = cast.find(name)
    if actor is None:
        raise cast.stranger(name)
    await cast.is_present(actor)
    if actor.bye:
        return actor, actor.bye.code
    return actor, "(none: still connected)" if actor.connected else "(none: it hung up)"


def _kick(cast: Cast, name: str, expect: Expect) -> str:
    if not cast.knows(name):
        raise cast.stranger(name)
    if actor := cast.find(name):
        kick = cast.kicks.get(actor.seat_id or 0)
    else:
        kick = next((kick for kick in reversed(cast.kicks.values()) if kick.name == name), None)
    if kick is None:
        return "was not kicked"
    if expect.fact == "erased" and kick.erased:
        return _done_by("erased", kick.by, expect)
    return _done_by("banned" if kick.banned else "kicked", kick.by, expect)


def _room_fact(cast: Cast, view: RoomView, expect: Expect) -> str:
    match expect.fact, expect.subject:
        case "phase", _:
            return view.phase
        case "seats", _:
            return str(view.total)
        case "round" | "pot", _:
            return str(getattr(view, expect.fact))
        case "ended", _ if view.standings:
            return _done_by(view.standings.reason, view.standings.stopped_by, expect)
        case "ended", _:
            return f"(no result: the phase is {view.phase})"
        case "match", _:
            return _done_by("paused", view.pause.by, expect) if view.pause else "unpaused"
        case "access", _ if expect.value in ("open", "closed"):
            return "closed" if view.access.closed else "open"
        case "access", _:
            return "locked" if view.access.locked else "unlocked"
        case "undecided", _:
            ids = view.undecided.players if view.undecided else ()
            names = sorted(quoted(player.name) for player in view.listed if player.id in ids)
            return " ".join(names) or "(nobody is named)"
        case "setting", str(field):
            return spell_setting(getattr(view.settings, field))
        case _ if not view.board:
            return "(no board: no match has started)"
        case _, (int(row), int(col)):
            return _cell_fact(cast, view, expect.fact, row, col)
        case _:
            return "\n".join(view.board)


def _cell_fact(cast: Cast, view: RoomView, fact: str, row: int, col: int) -> str:
    rows, cols = len(view.board), len(view.board[0])
    if row >= rows or col >= cols:
        return f"(off the board, which ends at {cell_name(rows - 1, cols - 1)})"
    if fact == "tally":
        return "{} {}".format(*view.tallies.get((row, col), (0, 0)))
    if fact == "odds":
        return _odds(cast.odds, view, row, col)
    symbol = view.board[row][col]
    return {HIDDEN: "hidden", MINE: "mine"}.get(symbol, symbol)


def _odds(odds: Odds | None, view: RoomView, row: int, col: int) -> str:
    if odds is None or (odds.match, odds.round) != (view.match, view.round):
        return "(nobody has asked in this round)"
    if odds.percents is None:
        return "(they could not be worked out in time)"
    return str(odds.percents[row][col]) if view.is_hidden(row, col) else "(the cell is revealed)"


async def _own_fact(cast: Cast, actor: Actor, expect: Expect) -> str:
    view, fact = actor.view, expect.fact
    assert view.you
    match fact:
        case "sees" if expect.subject == "undecided":
            return str(view.undecided.count if view.undecided else 0)
        case "sees":
            return str(sum(map(sum, view.tallies.values())))
        case "lists":
            return " ".join(quoted(player.name) for player in view.players)
        case "rank" | "time_ms" if view.standings and view.standings.you:
            return _player_fact(view, view.standings.you, fact)
        case "rank" | "time_ms":
            return await _fact_from_list(cast, actor.name, fact)
        case _:
            return _player_fact(view, view.you, fact)


async def _fact_from_list(cast: Cast, name: str, fact: str) -> str:
    """One who left a match is in its leaderboard for longer than in the room's list."""
    listed = await cast.look_up(name, "list") if fact not in ("rank", "time_ms") else None
    player = listed or await cast.look_up(name, "rank")
    if not (player or cast.knows(name) or await cast.look_up(name, "list")):
        raise cast.stranger(name)
    if fact in ("gone", "offline") and not listed:
        return fact
    if player is None:
        return "(not ranked)" if fact in ("rank", "time_ms") else "(gone from the room)"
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
        case "idle" | "active":
            return "idle" if player.idle else "active"
        case "first_round":
            return str(player.first_round or 1)
        case "name":
            return quoted(player.name)
        case "rights":
            return _rights(view, player)
        case _:
            value = getattr(player, fact)
            return "(not set)" if value is None else str(value)


def _rights(view: RoomView, player: Player) -> str:
    if player.owner:
        return "owner"
    if player.id != view.host:
        return "guest"
    return "stand-in" if view.host_stands_in else "host"
