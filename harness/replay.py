"""Writes a stored match as a script that plays out to the same scores."""

import json
from collections.abc import Iterator

from minepot.engine.cells import cell_name
from minepot.server.storage.history import HistoryEntry
from minepot.server.storage.records import RoundRecord

# Scores depend on who picked what and who was connected at each reveal, not on when. So the script gives
# every round the same length, with a hold as long, and leaves out the rounds in which nothing was picked.
_ROUND_S = 2


def match_script(entry: HistoryEntry, rounds: tuple[RoundRecord, ...]) -> str:
    return "\n".join(_Writer(entry, rounds).lines()) + "\n"


class _Writer:
    def __init__(self, entry: HistoryEntry, rounds: tuple[RoundRecord, ...]) -> None:
        self._entry = entry
        self._match = entry.match
        self._rounds = rounds
        in_join_order = sorted(entry.match.players, key=lambda player: player.id)
        self._names = {player.id: json.dumps(player.name, ensure_ascii=False) for player in in_join_order}
        self._offline: set[int] = set()
        self._departed: set[int] = set()

    def lines(self) -> Iterator[str]:
        match, names = self._match, self._names
        # The clock runs out with the last round only if it did in the real match.
        timed_rounds = max(len(self._rounds) + (match.reason != "time"), 1)
        yield f"# Stored match {self._entry.id}: match {match.number} of the room {self._entry.room}."
        yield "board"
        yield from (f"  {row}" for row in match.layout)
        yield from (
            f"set round {_ROUND_S}s",
            f"set hold {_ROUND_S}s",
            f"set match {timed_rounds * _ROUND_S}s",
        )
        yield from (f"{name} joins" for name in names.values())
        yield f"{self._host()} starts"
        for scored in self._rounds:
            yield from ("", f"# Round {scored.number}")
            yield from self._round(scored)
        yield ""
        if match.reason == "stopped":
            yield f"{self._host()} stops"
        elif not self._rounds:
            yield f"wait {_ROUND_S}s"
        yield "expect phase lobby"
        for player in match.players:
            yield f"expect {names[player.id]} score {player.score}"
            yield f"expect {names[player.id]} rank {player.rank}"

    def _round(self, scored: RoundRecord) -> Iterator[str]:
        offline, departed = set(scored.offline), set(scored.departed)
        for player, name in self._names.items():
            newly_departed = player in departed and player not in self._departed
            if player in self._offline and (player not in offline or newly_departed):
                yield f"{name} reconnects"  # also in order to leave
            if newly_departed:
                yield f"{name} leaves"
            elif player in offline and player not in self._offline:
                yield f"{name} disconnects"
        self._offline, self._departed = offline, departed
        cols = self._match.settings.cols
        for player, cell, mine, *_ in scored.picks:
            yield f"{self._names[player]} picks {cell_name(*divmod(cell, cols))} {'mine' if mine else 'safe'}"
        yield f"wait {_ROUND_S}s"

    def _host(self) -> str:
        """Someone is always connected: whoever picked last."""
        return next(name for player, name in self._names.items() if player not in self._offline)
