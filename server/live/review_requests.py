"""Answers `get_review`. It keeps the room's last match, and has it reviewed once, when first asked."""

from collections.abc import Callable
from functools import partial

from minepot.engine.review.record import MatchRecord, RoundLog
from minepot.protocol import events
from minepot.protocol.codec import encode
from minepot.protocol.codes import Refusal
from minepot.protocol.requests import GetReview
from minepot.protocol.reviews import ReviewLines, review_lines

from ..room.facts import Fact, MatchEnded, MatchStarted, PlayerErased, PlayerRenamed, RoundScored
from ..room.reviewing import amended, record_of
from ..room.seats import Seat
from .needs import Sponsor
from .occupants import Occupants

BUDGET_S = 5  # of a worker's time, for the odds
MOST_PICKS = 250_000  # bounds the rest of its time, and its memory

_PLAYER_BYTES = 300  # about what a player's record takes, with a kick
_NONE_YET = "There is no review, as this room has kept no whole match."
_TOO_BIG = f"There is no review, as that match had more than {MOST_PICKS:,} calls."
_EVICTED = "There is no review, as the server had no more memory to keep that match in."
_FAILED = "The review could not be worked out. Ask again."


class ReviewRequests:
    def __init__(self, sponsor: Sponsor, occupants: Occupants) -> None:
        self._sponsor = sponsor
        self._occupants = occupants
        # A running match; then the finished one. Or else why there is none.
        self._kept: RoundLog | MatchRecord | str = _NONE_YET
        self._lines: ReviewLines | None = None  # the finished match's review, once it has been made
        self._askers: dict[Seat, GetReview] = {}
        self._working = False
        self._job_is_current = False  # the kept match has not changed since it was made

    def note(self, facts: list[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, MatchStarted):
                self.keep(RoundLog())
                self._refuse_askers(Refusal("match_running", "The next match has begun."))
            elif isinstance(fact, RoundScored) and isinstance(self._kept, RoundLog):
                self._kept.add(fact.round, fact.calls, fact.offline, fact.departed)
                self.keep(self._kept)
            elif isinstance(fact, MatchEnded) and isinstance(self._kept, RoundLog):
                self.keep(record_of(fact, self._kept))
            elif isinstance(fact, PlayerErased | PlayerRenamed) and isinstance(self._kept, MatchRecord):
                self.keep(amended(self._kept, fact))

    def keep(self, match: RoundLog | MatchRecord, lines: ReviewLines | None = None) -> None:
        """Hold on to a match that is running, or finished."""
        log = match if isinstance(match, RoundLog) else match.rounds
        self._kept, self._lines, self._job_is_current = match, lines, False
        if log.pick_count > MOST_PICKS:
            self._give_up(_TOO_BIG)
        elif isinstance(match, RoundLog):
            self._sponsor.cache(self, log.size)
        else:
            size = log.size + sum(map(len, match.layout)) + _PLAYER_BYTES * len(match.players)
            self._sponsor.cache(self, size + (lines.size if lines else 0))

    def ask(self, seat: Seat, request: GetReview) -> None:
        if isinstance(self._kept, str):
            raise Refusal("no_review", self._kept)
        self._askers[seat] = request
        self._serve()

    def evict(self) -> None:
        self._give_up(_EVICTED)
        self._refuse_askers(Refusal("no_review", _EVICTED))

    def close(self) -> None:
        self._askers = {}
        self._give_up(_NONE_YET)

    def _give_up(self, why: str) -> None:
        self._kept, self._lines = why, None
        self._sponsor.uncache(self)

    def _serve(self) -> None:
        """A room has one job at a time, however quickly its matches follow each other."""
        if lines := self._lines:
            askers, self._askers = self._askers, {}
            for seat in askers:
                self._occupants.send(None, (seat,), lines.head, lines.tail_for(seat.id))
            self._occupants.flush()
        elif isinstance(self._kept, MatchRecord) and self._askers and not self._working:
            self._working = True
            self._sponsor.run(self._job, self._receive)

    def _job(self) -> Callable[[], ReviewLines | None]:
        if not isinstance(self._kept, MatchRecord):
            return _nothing
        self._job_is_current = True
        return partial(review_lines, self._kept, BUDGET_S)

    def _receive(self, lines: ReviewLines | None) -> None:
        is_current, self._working, self._job_is_current = self._job_is_current, False, False
        if is_current and isinstance(self._kept, MatchRecord):
            if lines:
                self.keep(self._kept, lines)
            else:
                self._refuse_askers(Refusal("no_review", _FAILED))
        self._serve()

    def _refuse_askers(self, refusal: Refusal) -> None:
        askers, self._askers = self._askers, {}
        for seat, request in askers.items():
            error = events.Error(refusal.code, refusal.message, request.type, request.id)
            self._occupants.send(error, (seat,), encode(error))
        if askers:
            self._occupants.flush()


def _nothing() -> None:
    pass
