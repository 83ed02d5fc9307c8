"""This module puts a match into words."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from minepot.engine import cell_name
from minepot.protocol import RoomView, events
from minepot.protocol.requests import Pick

from ..language import _, ngettext
from ..wording import Toast, displayable, name_of, signed
from .rivals import Group, awaited, others_awaited
from .story import OwnRound

_NAMED_WHILE_WAITING = 3
_NAMED_CALLERS = 5


def prompt(view: RoomView, *, has_called: bool = True) -> Toast:
    """Say what the round wants of you, or what it waits for. A newcomer is always told how to call."""
    if view.you and view.you.role == "waiting":
        if view.you.enters == "round":
            return Toast(_("You play from the next round."))
        return Toast(_("This match began without you. You play from the next one."))
    if not view.you or view.you.role != "player":
        return Toast(_("You are watching."))
    if view.pick is None:
        return _asking_for_a_pick(view, has_called)
    if view.phase == "holding":
        return Toast(_("All calls are in!"), "gold")
    called = _("You called {cell} a mine.") if view.pick.mine else _("You called {cell} not a mine.")
    return Toast(
        f"{called.format(cell=cell_name(view.pick.row, view.pick.col))} {_waiting_for(awaited(view))}"
    )


def _asking_for_a_pick(view: RoomView, has_called: bool) -> Toast:
    instruction = _("Pick a hidden cell, and call it. Keys: arrows, M for a mine, N for not.")
    others = others_awaited(view)
    if others == 0:
        nudge = _("Everyone is waiting for you.")
        return Toast(nudge if has_called else f"{nudge} {instruction}", "gold")
    if has_called and others:
        return Toast(
            ngettext(
                "You and {count} other have yet to pick.", "You and {count} others have yet to pick.", others
            ),
            "plain",
        )
    return Toast(instruction)


def sending(call: Pick) -> Toast:
    return Toast(_("Sending your call on {cell}…").format(cell=cell_name(call.row, call.col)))


def lost(call: Pick) -> Toast:
    text = _("Your call on {cell} was lost. Call it again.")
    return Toast(text.format(cell=cell_name(call.row, call.col)), "bad")


def unseen_outcome(call: Pick, points: int) -> Toast:
    text = _("Your call on {cell} did not count.")
    if points:
        text = _("Your call on {cell} counted while you were away: {points}")
    cell = cell_name(call.row, call.col)
    return Toast(text.format(cell=cell, points=signed(points)), "good" if points > 0 else "bad")


def countdown(view: RoomView, now_s: float) -> Toast | None:
    if view.starts_at is None:
        return None
    seconds = max(ceil(view.starts_at - now_s), 1)
    return Toast(_("The match starts in {seconds} s").format(seconds=seconds), "gold")


def _waiting_for(group: Group | None) -> str:
    if group and 0 < group.count == len(group.named) <= _NAMED_WHILE_WAITING:
        return _("Waiting for {names}…").format(names=_(", ").join(map(name_of, group.named)))
    return _("Waiting for the others…")


def outcome(own: OwnRound) -> Toast:
    """Say why a round gave you what it did."""
    if own.pick is None:
        return Toast(_("You missed that round: no pick, no points."), "plain")
    cell, points = cell_name(own.pick.row, own.pick.col), signed(own.points)
    if not own.right:
        text = (
            _("Wrong: {cell} was safe, {points}")
            if own.pick.mine
            else _("Wrong: {cell} was a mine, {points}")
        )
        return Toast(f"{text.format(cell=cell, points=points)} {_cost(own)}", "bad")
    if not own.shared_with:
        return Toast(_("Right: {cell} was yours alone, {points}").format(cell=cell, points=points), "good")
    text = ngettext(
        "Right: you shared {pot} with one other, {points}",
        "Right: you shared {pot} with {count} others, {points}",
        own.shared_with,
        pot=own.pot,
        points=points,
    )
    return Toast(text, "good")


def _cost(own: OwnRound) -> str:
    if not own.shared_with:
        return _("(a third of the pot of {pot})").format(pot=own.pot)
    return ngettext(
        "(a third of {pot}, shared with one other)",
        "(a third of {pot}, shared with {count} others)",
        own.shared_with,
        pot=own.pot,
    )


def own_call(own: OwnRound) -> str:
    if own.pick is None:
        return _("No pick")
    text = _("{cell}: mine") if own.pick.mine else _("{cell}: not a mine")
    return text.format(cell=cell_name(own.pick.row, own.pick.col))


def who_called(callers: dict[bool, Group], view: RoomView) -> str:
    lines = {False: _("Not a mine: {names}"), True: _("Mine: {names}")}
    return "\n".join(lines[mine].format(names=_names(group, view)) for mine, group in callers.items())


def _names(group: Group, view: RoomView) -> str:
    you = view.you.id if view.you else None
    names = [_("You") if player.id == you else name_of(player) for player in group.named[:_NAMED_CALLERS]]
    if not names:
        return f"{group.count:,}"
    listing, unnamed = _(", ").join(names), group.count - len(names)
    return (
        _("{names} and {count} more").format(names=listing, count=f"{unnamed:,}") if unnamed > 0 else listing
    )


def kick(kicked: events.Kicked, name: str) -> str:
    if kicked.erased:  # the name may be why
        text = _("{host} removed a player.")
    elif kicked.by is None:
        text = _("{name} was banned.") if kicked.banned else _("{name} was removed from the room.")
    else:
        text = _("{host} banned {name}.") if kicked.banned else _("{host} removed {name}.")
    return text.format(host=displayable(kicked.by or ""), name=name)


def was_scored(standings: events.Standings) -> bool:
    """Nobody has a place in a match in which nobody scored."""
    return any(player.score for player in standings.players)


def verdict(standings: events.Standings) -> str:
    if standings.you is None or not was_scored(standings):
        return _("Game over")
    if standings.you.rank == 1:
        shared = any(player.rank == 1 for player in standings.players[1:2])
        return _("You share first place") if shared else _("You win!")
    return _("Rank {rank} of {total}").format(rank=standings.you.rank, total=standings.total)


def awards_won(awards: tuple[events.Award, ...], you: events.Player) -> str:
    titles = {"judgement": _("Best judgement"), "luck": _("Luckiest"), "boldest": _("Boldest right call")}
    return " · ".join(titles[each.kind] for each in awards if each.player == you.id and each.kind in titles)


def ending(standings: events.Standings) -> str:
    if standings.reason == "stopped" and standings.stopped_by:
        return _("{name} stopped the match.").format(name=displayable(standings.stopped_by))
    reasons: dict[str | None, str] = {
        "cleared": _("Every cell is revealed."),
        "time": _("Time is up."),
        "stopped": _("The match was stopped."),
        "newcomer": _("The players had left, so the match was stopped for a newcomer."),
        "drain": _("The match was stopped because the server is shutting down."),
        "empty": _("The match was stopped because everyone had left."),
        "interrupted": _("The match was stopped because the server was down for too long."),
        "closed": _("The match was stopped because the room was closed."),
    }
    return reasons.get(standings.cause) or reasons.get(standings.reason, _("The match has ended."))


def ranked_by_time(players: Sequence[events.Player]) -> set[int]:
    """Return the ids of those in a leaderboard who share a score but not a rank."""
    scores = {a.score for a, b in pairwise(players) if a.score == b.score and a.rank != b.rank}
    return {player.id for player in players if player.score in scores}


def pause(paused: events.Paused) -> str:
    if paused.by:
        return _("{name} paused the match.").format(name=displayable(paused.by))
    return _("The match is paused.")
