"""The room log tells the operator what happens in the rooms, and who did it."""

import logging

from minepot.protocol.settings import Settings

from ..room import facts
from ..room.facts import Fact, Who
from ..room.state import RoomState

_NAMED_LEADERS = 3
_VERBS = {
    "expired": "did not come back",
    "renamed": "took this name",
    "entered": "came into the running match",
    "idled": "is idle",
    "returned": "is no longer idle",
}

log = logging.getLogger("minepot.rooms")


def log_facts(state: RoomState, happened: list[Fact]) -> None:
    for fact in happened:
        if entry := _describe(fact):
            line, fields = entry
            log.info("%s: %s", state.name, line, extra={"fields": {"room": state.name, **fields}})


def _describe(fact: Fact) -> tuple[str, dict[str, object]] | None:
    match fact:
        case facts.SeatChanged(seat, "kicked", by, banned):
            event = "banned" if banned else "kicked"
            doer = {"by": by.name if by else None, "by_address": by.address if by else None}
            return f"{_named(seat)} was {event} by {_doer(by)}", _fields(event, seat) | doer
        case facts.SeatChanged(seat, "joined" | "resumed" as change):
            role = " to watch" if seat.spectator else ""
            return f"{_named(seat)} {change} from {seat.address or 'inside the server'}{role}", _fields(
                change, seat
            )
        case facts.SeatChanged(seat, change):
            return f"{_named(seat)} {_VERBS.get(change, change)}", _fields(change, seat)
        case facts.HostAppointed(seat, by):
            return f"{_named(seat)} was made host by {_doer(by)}", _fields("host_appointed", seat)
        case facts.Configured(settings, by):
            opening = f"{_doer(by)} changed the settings" if by else "the settings are now"
            return f"{opening}: {_settings(settings)}", _fields("configured", by)
        case facts.AccessChanged(closed, locked, by, lifted_bans):
            access = f"{'closed' if closed else 'open'} to newcomers, with {'a' if locked else 'no'} password"
            line = f"{_doer(by)} made the room {access}" if by else f"the room is now {access}"
            lifted = f"; bans lifted: {lifted_bans}" if lifted_bans else ""
            return line + lifted, _fields("access_changed", by)
        case facts.MatchStarted(number, settings, players):
            return f"match {number} started: {players} players, {_board(settings)}", _fields("match_started")
        case facts.PauseChanged(paused, by):
            line = f"{_doer(by)} {'paused' if paused else 'resumed'} the match" if by else "the pause ended"
            return line, _fields("paused" if paused else "pause_ended", by)
        case facts.MatchEnded():
            leaders = fact.placings[:_NAMED_LEADERS]
            podium = ", ".join(f"{each.rank}. {each.seat.name} {each.score:+}" for each in leaders)
            stopper = f"; stopped by {_doer(fact.by)}" if fact.by else ""
            line = f"match {fact.number} ended ({fact.reason}) in round {fact.rounds}: {podium}{stopper}"
            return line, _fields("match_stopped" if fact.reason == "stopped" else "match_ended", fact.by)
        case facts.RoomClosed(kept):
            return "closed, and keeps its members" if kept else "closed", _fields("room_closed")
    return _describe_members(fact)


def _describe_members(fact: Fact) -> tuple[str, dict[str, object]] | None:
    match fact:
        case facts.OwnerArrived(seat):
            return f"{_named(seat)} owns the room", _fields("owner_arrived", seat)
        case facts.MembersMerged(seat, into, by):
            return f"{_named(seat)} was merged into {into} by {_doer(by)}", _fields("merged", seat)
        case facts.PlayerRenamed(seat, _, name, by):
            return f"{_named(seat)} was renamed {name} by {_doer(by)}", _fields("renamed_by_host", seat)
        case facts.PlayerErased(name, _, by):
            return f"{name} was erased from the results by {_doer(by)}", _fields("erased", by)
        case facts.TotalsReset(span, None):
            return f"the {span} has ended", _fields(f"{span}_ended")
        case facts.TotalsReset(span, by):
            return f"{_doer(by)} started a new {span}", _fields("totals_reset", by)
    return None


def _fields(event: str, who: Who | None = None) -> dict[str, object]:
    if who is None:
        return {"event": event}
    return {"event": event, "player": who.name, "player_id": who.id, "address": who.address}


def _named(who: Who) -> str:
    return f"{who.name} (#{who.id})"


def _doer(who: Who | None) -> str:
    return f"{_named(who)} at {who.address}" if who else "the operator"


def _board(settings: Settings) -> str:
    return f"{settings.rows}x{settings.cols} with {settings.mines} mines"


def _settings(s: Settings) -> str:
    clocks = f"match {s.match_ms / 1000:g} s, round {s.round_ms / 1000:g} s, hold {s.hold_ms / 1000:g} s"
    parts = [_board(s), clocks, f"odds {'on' if s.odds else 'off'}", f"auto-start {s.auto_start or 'off'}"]
    if s.gather_ms:
        parts.append(f"gather {s.gather_ms / 1000:g} s")
    if s.drop_in:
        parts.append("drop-in on")
    if s.idle_rounds:
        parts.append(f"idle rounds {s.idle_rounds}")
    if s.tiebreak:
        parts.append("tiebreak on")
    return ", ".join(parts)
