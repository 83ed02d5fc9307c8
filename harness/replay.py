"""Writes a stored match as a script that plays out to the same scores.

Scores depend on who picked what and who was connected at each reveal, not on when. So the script gives every
round the same length, with a hold as long. It leaves out the rounds without a pick, except those in which
somebody joins late or is kicked.

The script's host is its first connected player. If a kick came from anybody else, a presenter makes them all.
"""

import json
from collections.abc import Iterator
from ipaddress import IPv4Address

from attrs import evolve

from minepot.engine.cells import cell_name
from minepot.protocol.names import name_key
from minepot.server.storage.history import HistoryEntry
from minepot.server.storage.records import FinishedMatch, RoundRecord, Standing

_ROUND_S = 2


class _NeedsPresenter(Exception):
    pass


def match_script(entry: HistoryEntry, rounds: tuple[RoundRecord, ...]) -> str:
    script_rounds = _with_empty_rounds(entry.match, rounds)
    try:
        lines = list(_Writer(entry, script_rounds, None).lines())
    except _NeedsPresenter:
        lines = list(_Writer(entry, script_rounds, _presenters_name(entry.match)).lines())
    return "\n".join(lines) + "\n"


def _with_empty_rounds(match: FinishedMatch, rounds: tuple[RoundRecord, ...]) -> list[RoundRecord]:
    stored = {scored.number: scored for scored in rounds}
    entries = {player.first_round for player in match.players} - {1}
    needed = {number - 1 for number in entries} | {p.kick.round for p in match.players if p.kick}
    if match.reason == "time":  # a latecomer enters only if another round follows
        needed |= entries
    filled, last = [], RoundRecord(0, 0, (), (), ())
    for number in sorted(stored.keys() | needed):
        last = stored.get(number) or evolve(last, number=number, picks=())
        filled.append(last)
    return filled


def _presenters_name(match: FinishedMatch) -> str:
    taken = {name_key(player.name) for player in match.players}
    kickers = [player.kick.by or "Operator" for player in match.players if player.kick]
    numbered = [f"Host {number}" for number in range(1, len(taken) + 2)]
    return next(name for name in kickers + numbered if name_key(name) not in taken)


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


class _Writer:
    def __init__(self, entry: HistoryEntry, rounds: list[RoundRecord], presenter: str | None) -> None:
        self._entry = entry
        self._match = entry.match
        self._rounds = rounds
        self._presenter = presenter
        self._has_latecomers = any(player.first_round > 1 for player in entry.match.players)
        self._joined: dict[int, Standing] = {}
        self._offline: set[int] = set()
        self._departed: set[int] = set()

    def lines(self) -> Iterator[str]:
        match = self._match
        # The clock runs out with the last round only if it did in the real match.
        timed_rounds = max(len(self._rounds) + (match.reason != "time"), 1)
        yield f"# Stored match {self._entry.id}: match {match.number} of the room {self._entry.room}."
        yield "board"
        yield from (f"  {row}" for row in match.layout)
        yield from (f"set {clock} {_ROUND_S}s" for clock in ("round", "hold"))
        yield f"set match {timed_rounds * _ROUND_S}s"
        if self._has_latecomers:
            yield "set drop_in on"
        if self._presenter:
            yield f"{_quoted(self._presenter)} presents"
        yield from self._joins(1)
        yield f"{_quoted(self._host())} starts"
        for scored in self._rounds:
            yield from ("", f"# Round {scored.number}")
            yield from self._round(scored)
        yield ""
        if match.reason == "stopped":
            yield f"{_quoted(self._host())} stops"
        elif not self._rounds:
            yield f"wait {_ROUND_S}s"
        yield "expect phase lobby"
        for player in match.players:
            yield f"expect {_quoted(player.name)} score {player.score}"
            yield f"expect {_quoted(player.name)} rank {player.rank}"

    def _joins(self, first_round: int) -> Iterator[str]:
        for player in sorted(
            [p for p in self._match.players if p.first_round == first_round], key=lambda p: p.id
        ):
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
        for player_id, cell, mine, *_ in scored.picks:
            name, place = self._joined[player_id].name, cell_name(*divmod(cell, self._match.settings.cols))
            yield f"{_quoted(name)} picks {place} {'mine' if mine else 'safe'}"
        yield from self._joins(scored.number + 1)
        yield f"wait {_ROUND_S}s"

    def _coming_or_going(self, player: Standing, scored: RoundRecord) -> Iterator[str]:
        name, was_offline, leaves = (
            _quoted(player.name),
            player.id in self._offline,
            player.id in scored.departed,
        )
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
