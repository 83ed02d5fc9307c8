"""Bots check the server, since speed is worth nothing if it leaks picks or scores wrongly."""

from attrs import define

from minepot.engine.board import HIDDEN, MINE
from minepot.engine.scoring import gain, loss
from minepot.protocol import events
from minepot.protocol.requests import Pick
from minepot.protocol.view import RoomView


@define
class Checker:
    """Show it each event after `view` has it, and keep the bot's latest pick in `sent`."""

    view: RoomView
    sent: Pick | None = None
    _score: int = 0  # as the round opened
    _outcome_owed: bool = False

    def fault_in(self, event: events.Event) -> str | None:
        view = self.view
        match event:
            case events.Picks() if view.pick is None or event.round != view.round:
                return "A bot was sent picks before it had made its own."
            case events.Picked() if not self._was_sent(event):
                return "The server confirmed a pick that the bot had not made."
            case events.Reveal():
                self._outcome_owed = view.pick is not None
            case events.Outcome():
                owed, self._outcome_owed = self._outcome_owed, False
                return self._fault_in_outcome(event) if owed else "An outcome came without a revealed pick."
            case events.Round() | events.Standings():
                self._score = view.you.score if view.you else 0
                owed, self._outcome_owed = self._outcome_owed, False
                return "A revealed pick got no outcome." if owed else None
            case events.Welcome():
                self._outcome_owed = False
        return None

    def _was_sent(self, picked: events.Picked) -> bool:
        return self.sent == Pick(picked.match, picked.round, picked.row, picked.col, picked.mine)

    def _fault_in_outcome(self, outcome: events.Outcome) -> str | None:
        pick, reveal = self.view.pick, self.view.last_reveal
        assert pick
        assert reveal
        shown = self.view.board[pick.row][pick.col]
        tallies = (tally[2:] for tally in reveal.tallies if tally[:2] == (pick.row, pick.col))
        safe_calls, mine_calls = next(tallies, (0, 0))
        alike = mine_calls if pick.mine else safe_calls
        if shown == HIDDEN or not alike:
            return "A reveal left out a confirmed pick."
        right = pick.mine == (shown == MINE)
        if outcome.correct != right:
            return "An outcome contradicts the revealed cell."
        if outcome.delta != (gain(reveal.pot, alike) if right else -loss(reveal.pot, alike)):
            return "An outcome's points contradict the reveal's pot and tally."
        if outcome.score != self._score + outcome.delta:
            return "An outcome's score is not the last score plus its points."
        return None
