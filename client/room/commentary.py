"""A match, put into words. There is no Tk in here."""

from minepot.engine import cell_name
from minepot.protocol import RoomView, events

from ..tk.language import _, ngettext
from ..tk.toast import Toast
from ..tk.wording import displayable, name_of, signed
from .rivals import Group, awaited, is_last_to_pick
from .story import OwnRound

_NAMED_WHILE_WAITING = 3
_NAMED_CALLERS = 5


def prompt(view: RoomView) -> Toast:
    """What the round wants of you, or what it waits for."""
    if view.you and view.you.role == "waiting":
        return Toast(_("This match began without you. You play from the next one."))
    if not view.you or view.you.role != "player":
        return Toast(_("You are watching."))
    if view.pick is None:
        return _asking_for_a_pick(view)
    if view.phase == "holding":
        return Toast(_("All calls are in!"), "gold")
    called = _("You called {cell} a mine.") if view.pick.mine else _("You called {cell} not a mine.")
    return Toast(
        f"{called.format(cell=cell_name(view.pick.row, view.pick.col))} {_waiting_for(awaited(view))}"
    )


def _asking_for_a_pick(view: RoomView) -> Toast:
    if is_last_to_pick(view):
        return Toast(_("Everyone is waiting for you."), "gold")
    if view.undecided and (others := view.undecided.count - 1) > 0:
        return Toast(
            ngettext(
                "You and {count} other have yet to pick.", "You and {count} others have yet to pick.", others
            ),
            "plain",
        )
    return Toast(_("Pick a hidden cell, and call it. Keys: arrows, M for a mine, N for not."))


def _waiting_for(group: Group | None) -> str:
    if group and 0 < group.count == len(group.named) <= _NAMED_WHILE_WAITING:
        return _("Waiting for {names}…").format(names=_(", ").join(map(name_of, group.named)))
    return _("Waiting for the others…")


def outcome(own: OwnRound) -> Toast:
    """Why a round gave you what it did."""
    if own.pick is None:
        return Toast(_("You missed that round: no pick, no points."), "plain")
    cell, points = cell_name(own.pick.row, own.pick.col), signed(own.points)
    if not own.right:
        text = (
            _("Wrong: {cell} was safe, {points}")
            if own.pick.mine
            else _("Wrong: {cell} was a mine, {points}")
        )
        return Toast(text.format(cell=cell, points=points), "bad")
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
    if kicked.by is None:
        text = _("{name} was banned.") if kicked.banned else _("{name} was removed from the room.")
    else:
        text = _("{host} banned {name}.") if kicked.banned else _("{host} removed {name}.")
    return text.format(host=displayable(kicked.by or ""), name=name)


def verdict(standings: events.Standings) -> str:
    if standings.you is None:
        return _("Game over")
    if standings.you.rank == 1:
        shared = any(player.rank == 1 for player in standings.players[1:2])
        return _("You share first place") if shared else _("You win!")
    return _("Rank {rank} of {total}").format(rank=standings.you.rank, total=standings.total)


def ending(standings: events.Standings) -> str:
    if standings.reason == "stopped" and standings.stopped_by:
        return _("{name} stopped the match.").format(name=displayable(standings.stopped_by))
    reasons: dict[str, str] = {
        "cleared": _("Every cell is revealed."),
        "time": _("Time is up."),
        "stopped": _("The match was stopped."),
    }
    return reasons.get(standings.reason, _("The match has ended."))
