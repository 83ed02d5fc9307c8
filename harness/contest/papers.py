"""What `--out` keeps for one entry: its output, its faults, a list of its matches, and the best and worst."""

import csv
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from minepot.engine.review import review_match
from minepot.protocol.events import Review
from minepot.protocol.reviews import review_event
from minepot.server.storage.reviewing import stored_record

from ..bot_match import PlayedMatch, SeatResult

ENTRIES_FOLDER = "entries"
MOST_OUTPUT = 1024 * 1024

PageMaker = Callable[[Review, int], str]  # from a review, and the player to follow

_CUT = b"\n[The rest is left out: only the first 1 MB is kept.]\n"


class Papers:
    """Each note is written at once, so an interrupted contest loses none. With no `out`, nothing is kept."""

    def __init__(self, out: Path | None, name: str) -> None:
        self._folder = out / ENTRIES_FOLDER / name if out else None
        self._output_left = MOST_OUTPUT
        self._lock = threading.Lock()
        self._extremes: dict[str, tuple[PlayedMatch, SeatResult]] = {}  # by the name of its page
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            for file in ("output.txt", "faults.txt", "matches.csv"):
                (self._folder / file).write_bytes(b"")
            self._add_row("match", "file", "player", "rank", "seats", "score")

    def add_output(self, output: bytes) -> None:
        """From any thread."""
        with self._lock:
            if self._folder is None or self._output_left < 0:
                return
            kept = output[: self._output_left]
            self._output_left -= len(output)
            # A full disk must not stop the thread that drains the entry's pipe. Saving the match reports it.
            with suppress(OSError), (self._folder / "output.txt").open("ab") as file:
                file.write(kept + _CUT if self._output_left < 0 else kept)

    def add_fault(self, line: str) -> None:
        if self._folder:
            with (self._folder / "faults.txt").open("a", encoding="utf-8") as file:
                print(line, file=file)

    def add_match(self, match: PlayedMatch, seat: SeatResult) -> None:
        self._add_row(match.number, match.file, seat.nickname, seat.rank, len(match.seats), seat.score)
        played = [*self._extremes.values(), (match, seat)]
        self._extremes = {"best.html": max(played, key=_score), "worst.html": min(played, key=_score)}

    def write_reviews(self, make_page: PageMaker) -> None:
        if self._folder is None:
            return
        for file, (match, seat) in self._extremes.items():
            record = stored_record(match.entry.match, match.rounds)
            you = next(player.id for player in record.players if player.name == seat.nickname)
            page = make_page(review_event(review_match(record), you), you)
            (self._folder / file).write_bytes(page.encode())

    def _add_row(self, *cells: object) -> None:
        if self._folder:
            with (self._folder / "matches.csv").open("a", encoding="utf-8", newline="") as file:
                csv.writer(file).writerow(cells)


def _score(played: tuple[PlayedMatch, SeatResult]) -> int:
    return played[1].score
