"""`--out` keeps a folder for each entry, with its output, faults, matches and reviews."""

import errno
import os
import threading
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from minepot.bots.entries.hand_ins import ENTRIES_FOLDER, MATCHES_FOLDER
from minepot.engine.review import review_match
from minepot.protocol.reviews import review_event
from minepot.runtime.output_files import check_output, write_output
from minepot.runtime.spreadsheet import spreadsheet_csv
from minepot.server.storage.reviewing import stored_record

from ..bot_match import PlayedMatch, SeatResult, prepare_folder

RANKING_PAGE, RANKING_CSV, RANKING_JSON = "index.html", "ranking.csv", "ranking.json"
MOST_OUTPUT = 1024 * 1024
MOST_FAULTS_IN_FULL = 50  # every later one still gets its line

PageMaker = Callable[..., str]  # this is `review_page`, which the harness may not import

_CUT = b"\n[The rest is left out: only the first 1 MB is kept.]\n"
_MATCH_COLUMNS = b"match,file,player,rank,seats,score\r\n"


def prepare_results(out: Path) -> None:
    """Make the folder, or raise OSError, also if the results would replace anything in it."""
    check_output(out / RANKING_PAGE)
    names = (RANKING_PAGE, RANKING_CSV, RANKING_JSON, ENTRIES_FOLDER)
    if taken := [name for name in names if os.path.lexists(out / name)]:
        held = ", ".join([*taken, MATCHES_FOLDER] if any(out.glob(f"{MATCHES_FOLDER}/*")) else taken)
        cause = f"it holds {held}, perhaps of an earlier run; move that away, or name another folder"
        raise FileExistsError(errno.EEXIST, cause, os.fspath(out))
    prepare_folder(out)


@frozen
class Fault:
    line: str  # when, and what
    details: str  # the traceback and the board, as far as there are any


class EntryFiles:
    """Each note is written at once, so an interrupted contest loses none. With no `out`, none is written."""

    def __init__(self, out: Path | None, name: str) -> None:
        self.folder = out / ENTRIES_FOLDER / name if out else None
        self.faults: list[Fault] = []
        self.extremes: dict[str, tuple[PlayedMatch, SeatResult]] = {}  # the "best" and the "worst"
        self._output_left = MOST_OUTPUT
        self._heading = b""  # for the next output
        self._is_mid_line = False
        self._lock = threading.Lock()
        if self.folder:
            prepare_folder(self.folder)
            for file in ("output.txt", "faults.txt"):
                write_output(self.folder / file, b"")
            write_output(self.folder / "matches.csv", BOM_UTF8 + _MATCH_COLUMNS)

    def mark_output(self, when: str) -> None:
        """Put this heading above whatever is printed next."""
        with self._lock:
            self._heading = f"--- {when} ---\n".encode()

    def add_output(self, output: bytes) -> None:
        """Any thread may call this."""
        with self._lock:
            if self.folder is None or self._output_left < 0:
                return
            if self._heading:
                output = b"\n" * self._is_mid_line + self._heading + output
            self._heading, self._is_mid_line = b"", not output.endswith(b"\n")
            kept = output[: self._output_left]
            self._output_left -= len(output)
            # A full disk must not stop the thread that drains the entry's pipe. Saving the match reports it.
            with suppress(OSError), (self.folder / "output.txt").open("ab") as file:
                file.write(kept + _CUT if self._output_left < 0 else kept)

    def add_fault(self, fault: Fault) -> None:
        self.add_fault_line(fault.line)
        if len(self.faults) < MOST_FAULTS_IN_FULL:
            self.faults.append(fault)
            if self.folder:
                file = self.folder / f"fault-{len(self.faults):02}.txt"
                write_output(file, f"{fault.line}\n{fault.details}\n")

    def add_fault_line(self, line: str) -> None:
        if self.folder:
            write_output(self.folder / "faults.txt", f"{line}\n", append=True)

    def add_match(self, match: PlayedMatch, seat: SeatResult) -> None:
        if self.folder:
            match.save(self.folder)  # its author gets only this folder
            row = match.number, match.file, seat.nickname, seat.rank, len(match.seats), seat.score
            line = spreadsheet_csv([row]).removeprefix(BOM_UTF8)
            write_output(self.folder / "matches.csv", line, append=True)
        played = [*self.extremes.values(), (match, seat)]
        self.extremes = {"best": max(played, key=_score), "worst": min(played, key=_score)}

    def write_reviews(self, make_page: PageMaker) -> None:
        assert self.folder
        for kind, (match, seat) in self.extremes.items():
            record = stored_record(match.stored.match, match.rounds)
            you = next(player.id for player in record.players if player.name == seat.nickname)
            page = make_page(review_event(review_match(record), you), you, room=match.stored.room)
            write_output(self.folder / f"{kind}.html", page)


def _score(played: tuple[PlayedMatch, SeatResult]) -> int:
    return played[1].score
