"""This table records the matches that a script plays, so that they can be reviewed."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from minepot.engine.review.record import MatchRecord, RoundLog
from minepot.server.room.facts import (
    Fact,
    MatchEnded,
    MatchStarted,
    PlayerErased,
    PlayerRenamed,
    RoomClosed,
    RoundScored,
)
from minepot.server.room.reviewing import amended, record_of
from minepot.server.room.state import RoomState

from .parser import read_script
from .table import Table


class RecordingTable(Table):
    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.finished: list[MatchRecord] = []
        self._running: dict[str, RoundLog] = {}  # by room
        self._played_in: defaultdict[str, list[int]] = defaultdict(list)  # indexes of `finished`, by room
        self._stage.observers.append(self._observe)

    @property
    def match_is_running(self) -> bool:
        return bool(self._running)

    def run_file(self, path: Path) -> None:
        """Run a script. This raises `ScriptFailure` if it fails, and `ScriptError` if it cannot be read."""
        self._act(read_script(path))
        self._runner.finish()

    def _observe(self, room: RoomState, facts: Sequence[Fact]) -> None:
        for fact in facts:
            match fact:
                case MatchStarted():
                    self._running[room.name] = RoundLog()
                case RoundScored():
                    self._running[room.name].add(fact.round, fact.calls, fact.offline, fact.departed)
                case MatchEnded():
                    record = record_of(fact, self._running.pop(room.name))
                    self._played_in[room.name].append(len(self.finished))
                    self.finished.append(evolve(record, room=room.name))
                case PlayerErased() | PlayerRenamed():
                    for index in self._played_in[room.name]:
                        self.finished[index] = amended(self.finished[index], fact)
                case RoomClosed(kept=False):
                    self._played_in[room.name].clear()  # the next room of that name uses the same ids
