"""Writes a stored match as a script that plays out to the same scores.

Scores depend on who picked what and who was connected at each reveal, not on when. So the script gives every
round the same length, with a hold as long. It leaves out the rounds without a pick, except those in which
somebody joins late or is kicked.

A tiebreak does depend on when. Such a script keeps the room's round length, and makes each pick with as much
of its round left as it had. It has no hold, so a round ends with its last pick if nobody is missing. A round
that is left out cost every player the same time, so it changes no rank.

The script's host is its first connected player. If a kick came from anybody else, a presenter makes them all.
An erased player plays without their name, since the others' points depend on their picks, and is erased last.
"""

import json
from collections.abc import Iterator
from ipaddress import IPv4Address
from itertools import chain, count

from attrs import evolve

from minepot.engine.cells import cell_name
from minepot.protocol.names import name_key
from minepot.protocol.settings import RANGES
from minepot.server.storage.history import HistoryEntry
from minepot.server.storage.records import FinishedMatch, RoundRecord, Standing

_ROUND_MS = 2_000
_SHORTEST_MATCH_MS = RANGES["match_ms"][0]


class _NeedsPresenter(Exception):
    pass


def match_script(entry: HistoryEntry, rounds: tuple[RoundRecord, ...]) -> str:
    entry = evolve(entry, match=_with_everyone(entry.match))
    script_rounds = _with_empty_rounds(entry.match, rounds)
    try:
        lines = list(_Writer(entry, script_rounds, None).lines())
    except _NeedsPresenter:
        lines = list(_Writer(entry, script_rounds, _presenters_name(entry.match)).lines())
    return "\n".join(lines) + "\n"


def _with_everyone(match: FinishedMatch) -> FinishedMatch:
    """Put the erased among the players. A host's later rename can also have given two of them one name."""
    players, taken = [], set[str]()
    for player in (*match.players, *match.erased):
        numbered = (f"{'Erased' if player in match.erased else 'Player'} {n}" for n in count(player.id))
        names = numbered if player in match.erased else chain([player.name], numbered)
        players.append(evolve(player, name=next(name for name in names if name_key(name) not in taken)))
        taken.add(name_key(players[-1].name))
    return evolve(match, players=tuple(players), erased=tuple(players[len(match.players) :]))


def _with_empty_rounds(match: FinishedMatch, rounds: tuple[RoundRecord, ...]) -> list[RoundRecord]:
    stored = {scored.number: scored for scored in rounds}
    entries = {player.first_round for player in match.players} - {1}
    needed = {number - 1 for number in entries} | {p.kick.round for p in match.players if p.kick}
    if match.reason == "time":  # a latecomer enters only if another round follows
        needed |= entries
    filled, last = [], RoundRecord(0, 0, (), (), ())
    for number in sorted(stored.keys() | needed):
        last = stored.get(number) or evolve(last, number=number, picks=(), took_ms=())
        filled.append(last)
    return filled


def _presenters_name(match: FinishedMatch) -> str:
    """It is not the real kicker's, which a host may since have erased or changed."""
    taken = {name_key(player.name) for player in match.players}
    numbered = (f"Host {number}" for number in count(1))
    return next(name for name in numbered if name_key(name) not in taken)


def _duration(ms: int) -> str:
    return f"{ms}ms" if ms % 1000 else f"{ms // 1000}s"


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


class _Writer:
    def __init__(self, entry: HistoryEntry, rounds: list[RoundRecord], presenter: str | None) -> None:
        self._entry = entry
        self._match = entry.match
        self._rounds = rounds
        self._presenter = presenter
        self._has_latecomers = any(player.first_round > 1 for player in entry.match.players)
        settings = entry.match.settings
        self._is_timed = settings.tiebreak
        self._round_ms = settings.round_ms if self._is_timed else _ROUND_MS
        self._elapsed_ms = 0
        self._last_round_ends_ms = self._round_ms  # if it were to run out
        self._joined: dict[int, Standing] = {}
        self._offline: set[int] = set()
        self._departed: set[int] = set()

    def lines(self) -> Iterator[str]:
        match = self._match
        play = list(self._play())
        # The clock runs out with the last round only if it did in the real match.
        spare_ms = self._round_ms if self._rounds and match.reason != "time" else 0
        match_ms = max(self._last_round_ends_ms + spare_ms, _SHORTEST_MATCH_MS)
        yield f"# Stored match {self._entry.id}: match {match.number} of the room {self._entry.room}."
        yield "board"
        yield from (f"  {row}" for row in match.layout)
        yield f"set round {_duration(self._round_ms)}"
        yield f"set hold {_duration(0 if self._is_timed else self._round_ms)}"
        yield f"set match {_duration(match_ms)}"
        if self._is_timed:
            yield "set tiebreak on"
        if self._has_latecomers:
            yield "set drop_in on"
        yield from play
        if match.reason == "stopped":
            yield f"{_quoted(self._host())} stops"
        elif match.reason == "time" and match_ms > self._elapsed_ms:
            yield f"wait {_duration(match_ms - self._elapsed_ms)}"
        yield "expect phase lobby"
        yield from self._leaderboard()

    def _play(self) -> Iterator[str]:
        if self._presenter:
            yield f"{_quoted(self._presenter)} presents"
        yield from self._joins(1)
        yield f"{_quoted(self._host())} starts"
        for scored in self._rounds:
            yield from ("", f"# Round {scored.number}")
            yield from self._round(scored)
        yield ""

    def _leaderboard(self) -> Iterator[str]:
        match = self._match
        if match.erased and not self._presenter:
            raise _NeedsPresenter
        yield from (f"{_quoted(self._host())} erases {_quoted(player.name)}" for player in match.erased)
        for player in match.players[: len(match.players) - len(match.erased)]:
            yield f"expect {_quoted(player.name)} score {player.score}"
            yield f"expect {_quoted(player.name)} rank {player.rank}"

    def _joins(self, first_round: int) -> Iterator[str]:
        joiners = [player for player in self._match.players if player.first_round == first_round]
        for player in sorted(joiners, key=lambda player: player.id):
            self._joined[player.id] = player
            # A ban of the address that all share would keep the latecomers out.
            is_apart = self._has_latecomers and player.kick and player.kick.banned
            source = f" from {IPv4Address('10.0.0.0') + len(self._joined)}" if is_apart else ""
            yield f"{_quoted(player.name)} joins{source}"

    def _round(self, scored: RoundRecord) -> Iterator[str]:
        kicked = [p for p in self._joined.values() if p.kick and p.kick.round == scored.number]
        self._departed |= {player.id for player in kicked}
        for player in self._joined.values():
            if player.id not in self._departed:
                yield from self._coming_or_going(player, scored)
        self._offline = {*scored.offline, *self._departed}
        for player in kicked:
            assert player.kick
            is_still_host = self._host(besides=player) != self._host()
            if not self._presenter and (is_still_host or player.kick.by != self._host()):
                raise _NeedsPresenter
            verb = "bans" if player.kick.banned else "kicks"
            yield f"{_quoted(self._host())} {verb} {_quoted(player.name)}"
        is_complete = len(scored.picks) == len(self._joined.keys() - self._offline) > 0
        yield from self._joins(scored.number + 1)
        now_ms = 0
        for at_ms, (player_id, cell, mine, *_) in self._timed_picks(scored):
            if at_ms > now_ms:
                yield f"wait {_duration(at_ms - now_ms)}"
                now_ms = at_ms
            name, place = self._joined[player_id].name, cell_name(*divmod(cell, self._match.settings.cols))
            yield f"{_quoted(name)} picks {place} {'mine' if mine else 'safe'}"
        if not (self._is_timed and is_complete):
            yield f"wait {_duration(self._round_ms - now_ms)}"
            now_ms = self._round_ms
        self._last_round_ends_ms = self._elapsed_ms + self._round_ms
        self._elapsed_ms += now_ms

    def _timed_picks(self, scored: RoundRecord) -> list[tuple[int, tuple[int, int, bool, int, int]]]:
        if not self._is_timed:
            return [(0, pick) for pick in scored.picks]
        times_ms = [took_ms + self._round_ms - scored.length_ms for took_ms in scored.took_ms]
        return sorted(zip(times_ms, scored.picks, strict=True))

    def _coming_or_going(self, player: Standing, scored: RoundRecord) -> Iterator[str]:
        name = _quoted(player.name)
        was_offline, leaves = player.id in self._offline, player.id in scored.departed
        if was_offline and (leaves or player.id not in scored.offline):
            yield f"{name} reconnects"  # also in order to leave
        if leaves:
            self._departed.add(player.id)
            yield f"{name} leaves"
        elif player.id in scored.offline and not was_offline:
            yield f"{name} disconnects"

    def _host(self, besides: Standing | None = None) -> str:
        connected = (p.name for p in self._joined.values() if p.id not in self._offline or p is besides)
        if host := self._presenter or next(connected, None):
            return host
        raise _NeedsPresenter
