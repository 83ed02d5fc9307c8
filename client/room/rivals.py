"""This module works out who leads, who is awaited and who called a cell, as far as a player may know."""

from collections.abc import Iterable

from attrs import frozen

from minepot.engine.solo import Cell
from minepot.protocol import RoomView
from minepot.protocol.events import Call, Player

from .story import Story


@frozen
class Group:
    """A group has a number of players, of whom we may be able to name only some."""

    count: int
    named: tuple[Player, ...] = ()


def everyone_is_listed(view: RoomView) -> bool:
    return view.total <= len(view.listed)


def live_ranks(view: RoomView, leaders: Iterable[Player]) -> dict[int, int]:
    """Return ranks by id, or none while all are level. In a big room only the `leaders` have one."""
    if view.phase == "lobby":
        return {}
    if everyone_is_listed(view):
        scores = {player.id: player.score for player in view.players if player.role == "player"}
        best_first = sorted(scores.values(), reverse=True)
        ranks = {player: best_first.index(score) + 1 for player, score in scores.items()}
    else:
        ranks = {player.id: player.rank for player in leaders if player.rank}
    return ranks if len(set(ranks.values())) > 1 else {}


def known_calls(view: RoomView, fetched: Iterable[Call] = ()) -> dict[int, Call]:
    """Return this round's calls by id. There are none until you have picked."""
    calls = {call[0]: call for call in (*fetched, *view.calls)}
    if view.you and view.pick:
        calls[view.you.id] = (view.you.id, view.pick.row, view.pick.col, view.pick.mine)
    return calls


def awaited(view: RoomView) -> Group | None:
    """Return those who have yet to pick, or None while we cannot tell."""
    if view.phase != "picking":
        return None
    if view.undecided:
        ids = set(view.undecided.players)
        return Group(view.undecided.count, tuple(player for player in view.players if player.id in ids))
    if view.pick and view.tallies:
        calls = known_calls(view)
        named = [
            player
            for player in view.players
            if player.role == "player" and player.connected and not player.idle and player.id not in calls
        ]
        unlisted = view.total - len(view.listed)  # at most; some may have picked, or be watching
        return Group(len(named) + unlisted, tuple(named))
    return None


def others_awaited(view: RoomView) -> int | None:
    """Count who else has yet to pick. Return None if the round does not wait for you, or we cannot tell."""
    if view.can_pick and view.undecided and view.you and not view.you.idle:
        return view.undecided.count - 1
    return None


def callers(cell: Cell, view: RoomView, story: Story) -> dict[bool, Group]:
    """Group a cell's callers by their call: in this round for a hidden cell, and else in the last."""
    if view.is_hidden(*cell):
        calls, tally = known_calls(view), view.tallies.get(cell, (0, 0))
    elif story.reveal:
        calls = {call[0]: call for call in story.reveal.calls}
        if view.you and story.own_last_round and (pick := story.own_last_round.pick):
            calls[view.you.id] = (view.you.id, pick.row, pick.col, pick.mine)
        tally = story.tallies.get(cell, (0, 0))
    else:
        return {}
    groups = {}
    for mine, count in ((False, tally[0]), (True, tally[1])):
        if count:
            named = [player for player in view.players if calls.get(player.id) == (player.id, *cell, mine)]
            groups[mine] = Group(count, tuple(named))
    return groups
