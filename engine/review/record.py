"""A review is made from this record of a match: who played, on what board, and every scored call."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import frozen

MOST_LOGGED_INCIDENTS = 2_000
_INCIDENT_BYTES = 100

# `departed` is leaving, or a kick that was not recorded as one.
IncidentKind = Literal["disconnected", "returned", "departed", "kicked", "banned"]


class Incident(NamedTuple):
    round: int
    player: int
    kind: IncidentKind
    by: str | None = None  # the host who kicked; None for the operator


def kick(player: int, round: int, by: str | None, banned: bool) -> Incident:
    return Incident(round, player, "banned" if banned else "kicked", by)


class Entrant(NamedTuple):
    id: int
    name: str
    bot: bool
    rank: int
    score: int
    first_round: int = 1  # later for a player who dropped in
    strategy: str | None = None  # of one of the server's own bots
    time_ms: int | None = None  # taken over their picks, where that ranks equal scores


class Pick(NamedTuple):
    player: int
    cell: int
    mine: bool


class PlayedRound(NamedTuple):
    number: int
    offline: int  # players who were not connected at the reveal
    picks: list[Pick]


class RoundLog:
    """The log holds a match's rounds in 8 bytes a pick, because a server has one for every room.

    A round without a pick changes neither the board nor a score, so it is left out.
    """

    def __init__(self) -> None:
        self.incidents: list[Incident] = []
        self._numbers = array("I")  # for each round: its number, who was offline, and how many picked
        self._picks = array("I")  # for each pick: the player, and then the cell and the call in one
        self._offline: Sequence[int] = ()
        self._departed: Sequence[int] = ()

    @property
    def pick_count(self) -> int:
        return len(self._picks) // 2

    @property
    def size(self) -> int:
        """The log takes about this many bytes."""
        numbers = len(self._picks) + len(self._numbers)
        return numbers * self._picks.itemsize + len(self.incidents) * _INCIDENT_BYTES

    def add(
        self,
        number: int,
        picks: Sequence[tuple[int, int, bool, *tuple[int, ...]]],
        offline: Sequence[int] = (),
        departed: Sequence[int] = (),
    ) -> None:
        """Each pick starts with its player, cell and call. The `departed` are among the `offline`."""
        if (offline, departed) != (self._offline, self._departed):
            self.incidents += self._new_incidents(number, set(offline), set(departed))
            del self.incidents[MOST_LOGGED_INCIDENTS:]
            self._offline, self._departed = offline, departed
        if picks:
            self._numbers.extend((number, len(offline), len(picks)))
            for pick in picks:
                self._picks.extend((pick[0], pick[1] * 2 + int(pick[2])))

    def __iter__(self) -> Iterator[PlayedRound]:
        numbers, picks = iter(self._numbers), iter(self._picks)
        for number, offline, count in zip(numbers, numbers, numbers, strict=True):
            pairs = [(next(picks), next(picks)) for _ in range(count)]
            yield PlayedRound(
                number, offline, [Pick(player, call // 2, call % 2 == 1) for player, call in sorted(pairs)]
            )

    def _new_incidents(self, number: int, offline: set[int], departed: set[int]) -> Iterable[Incident]:
        changes: dict[IncidentKind, set[int]] = {
            "disconnected": offline.difference(self._offline, departed),
            "returned": set(self._offline) - offline,
            "departed": departed.difference(self._departed),
        }
        return [Incident(number, player, kind) for kind in changes for player in sorted(changes[kind])]


@frozen(kw_only=True)
class MatchRecord:
    number: int
    reason: Literal["cleared", "time", "stopped"]
    stopped_by: str | None
    layout: tuple[str, ...]  # "*" a mine, "o" the opening, "." the rest
    players: tuple[Entrant, ...]  # best first
    rounds: RoundLog
    kicks: tuple[Incident, ...] = ()
    room: str = ""
    erased: tuple[Entrant, ...] = ()  # not among `players`, but their picks opened cells and shared pots
