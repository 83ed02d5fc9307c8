"""A review as text, and as JSON."""

from collections.abc import Iterator, Sequence
from heapq import merge
from operator import itemgetter

from rich.cells import cell_len

from minepot.engine import cell_name, format_odds
from minepot.engine.review.findings import JudgedCall, PlayerReview, Review, RoundReview
from minepot.engine.review.record import Incident
from minepot.protocol.names import printable

Row = Sequence[str] | str  # cells, or a sentence that stands between them

_NAMED_LEADERS = 5
_ENDINGS = {"cleared": "Every cell was revealed", "time": "Time ran out", "stopped": "It was stopped"}
_INCIDENTS = {
    "disconnected": "{name} was disconnected.",
    "returned": "{name} came back.",
    "departed": "{name} was no longer in the room.",
    "kicked": "{name} was kicked by {by}.",
    "banned": "{name} was banned by {by}.",
}
_KEY = (
    "Chance: that the call was right, on the board as its round began. Best: of any possible call.\n"
    "Expected: the points that those chances were worth. Luck: the score less that."
)


def as_dict(review: Review) -> dict[str, object]:
    match = review.match
    names = {player.id: player.name for player in match.players}
    return {
        "match": match.number,
        "reason": match.reason,
        "stopped_by": match.stopped_by,
        "board": review.solution,
        "rounds_without_odds": review.rounds_without_odds,
        "rounds": [_round_dict(review, played, names) for played in review.rounds],
        "players": [_player_dict(player) for player in review.players],
        "incidents": [each._asdict() | {"player": names[each.player]} for each in review.incidents],
    }


def _round_dict(review: Review, played: RoundReview, names: dict[int, str]) -> dict[str, object]:
    calls = [
        {
            "player": names[call.player],
            "cell": _cell(review, call.cell),
            "mine": call.mine,
            "correct": call.correct,
            "points": call.points,
            "chance": call.chance,
            "best_chance": played.best_chance,
            "expected": call.expected,
            "blunder": call.blunder,
        }
        for call in played.calls
    ]
    return {
        "round": played.number,
        "pot": played.pot,
        "has_odds": played.percents is not None,
        "missed_cell": None if played.missed_cell is None else _cell(review, played.missed_cell),
        "lead_changed": bool(played.new_leaders),
        "new_leaders": [names[player] for player in played.new_leaders],
        "calls": calls,
    }


def _player_dict(player: PlayerReview) -> dict[str, object]:
    entrant = player.entrant
    return {
        "name": entrant.name,
        "bot": entrant.bot,
        "rank": entrant.rank,
        "score": entrant.score,
        "expected": None if player.luck is None else entrant.score - player.luck,
        "luck": player.luck,
        "known_luck": player.known_luck,
        "calls_without_odds": player.calls_without_odds,
        "right": player.right,
        "wrong": player.wrong,
        "blunders": player.blunders,
    }


def as_text(review: Review, followed: int | None) -> str:
    """With a player to follow, the others' calls are left out."""
    match = review.match
    names = {player.id: printable(player.name) for player in match.players}
    mines = "".join(review.solution).count("*")
    by = f" by {printable(match.stopped_by)}" if match.stopped_by else ""
    board = f"{len(review.solution)}x{review.cols} with {mines} {'mine' if mines == 1 else 'mines'}"
    incidents = [(each.round, _incident_row(each, names)) for each in review.incidents]
    calls = [
        (played.number, row)
        for played in review.rounds
        for row in _round_rows(review, played, names, followed)
    ]
    story = [row for _, row in merge(incidents, calls, key=itemgetter(0))]
    if not review.rounds:
        story.append("Nobody made a call.")
    round_heading = ("Round", "Player", "Cell", "Call", "Result", "Points", "Chance", "Best", "")
    player_heading = ("Rank", "Player", "Score", "Expected", "Luck", "Right", "Wrong", "Blunders", "")
    parts = [
        f"Match {match.number}: {board}. {_ENDINGS[match.reason]}{by}.",
        _table([round_heading, *story], "><<<<>>><"),
        _table([player_heading, *(_player_row(each, names) for each in review.players)], "><>>>>>><"),
        _KEY,
    ]
    return "\n\n".join(parts) + "\n"


def _round_rows(
    review: Review, played: RoundReview, names: dict[int, str], followed: int | None
) -> Iterator[Row]:
    for call in played.calls:
        if followed in (None, call.player):
            yield (
                str(played.number),
                names[call.player],
                _cell(review, call.cell),
                "mine" if call.mine else "safe",
                "right" if call.correct else "wrong",
                f"{call.points:+}",
                _chance(call.chance),
                _chance(played.best_chance),
                _remark(review, played, call),
            )
    if leaders := played.new_leaders:
        who = ", ".join(names[player] for player in leaders[:_NAMED_LEADERS])
        more = f" and {len(leaders) - _NAMED_LEADERS:,} more" if len(leaders) > _NAMED_LEADERS else ""
        yield f"{played.number:>5}  {who}{more} took the lead."


def _remark(review: Review, played: RoundReview, call: JudgedCall) -> str:
    if call.chance is None:
        return "no odds: out of time"
    if call.blunder == "provably_wrong":
        return "blunder: provably wrong"
    if call.blunder and played.missed_cell is not None:
        return f"blunder: {_cell(review, played.missed_cell)} was sure"
    return ""


def _incident_row(incident: Incident, names: dict[int, str]) -> Row:
    by = printable(incident.by or "the operator")
    return f"{incident.round:>5}  " + _INCIDENTS[incident.kind].format(name=names[incident.player], by=by)


def _player_row(player: PlayerReview, names: dict[int, str]) -> Row:
    entrant = player.entrant
    if player.luck is None:
        expected = luck = "?"
        known = len(player.calls) - player.calls_without_odds
        remark = f"luck {player.known_luck:+z.1f} in the {known:,} of {len(player.calls):,} with odds"
    else:
        expected, luck, remark = f"{entrant.score - player.luck:z.1f}", f"{player.luck:+z.1f}", ""
    counts = map(str, (player.right, player.wrong, player.blunders))
    return str(entrant.rank), names[entrant.id], str(entrant.score), expected, luck, *counts, remark


def _table(rows: Sequence[Row], alignments: str) -> str:
    """Never wrapped or cut, whatever the terminal: it may be kept as a record."""
    columns = zip(*(row for row in rows if not isinstance(row, str)), strict=True)
    widths = [max(map(cell_len, column)) for column in columns]
    lines = [row if isinstance(row, str) else "  ".join(map(_pad, row, widths, alignments)) for row in rows]
    return "\n".join(line.rstrip() for line in lines)


def _pad(text: str, width: int, alignment: str) -> str:
    space = " " * (width - cell_len(text))
    return text + space if alignment == "<" else space + text


def _cell(review: Review, cell: int) -> str:
    return cell_name(*divmod(cell, review.cols))


def _chance(chance: float | None) -> str:
    return "?" if chance is None else format_odds(chance)
