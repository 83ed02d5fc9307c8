"""These functions write a review as text, and as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter

from rich.cells import cell_len

from minepot.engine import cell_name, format_odds
from minepot.engine.review.awards import Award, awards_among
from minepot.engine.review.findings import BetterCall, Cost, JudgedCall, PlayerReview, Review, RoundReview
from minepot.engine.review.record import Entrant, Incident
from minepot.protocol.names import printable

Row = Sequence[str] | str  # cells, or a sentence that stands between them

_NAMED_PLAYERS = 5
_SIDES = {True: "mine", False: "safe"}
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
    "Expected: the points that those chances were worth. Luck: the score less that.\n"
    "Possible: the score of a lone right call in every round. Less the three costs, it is the real score."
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
        "awards": [_award_dict(review, award) for award in awards_among(review.players)],
    }


def _award_dict(review: Review, award: Award) -> dict[str, object]:
    kind, winner, value, _, call = award
    where = {"round": call.round, "cell": _cell(review, call.cell), "mine": call.mine} if call else {}
    return {"kind": kind, "player": winner.name, "value": value, **where}


def _round_dict(review: Review, played: RoundReview, names: dict[int, str]) -> dict[str, object]:
    better = played.better and played.better._asdict() | {"cell": _cell(review, played.better.cell)}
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
        if call.player in names
    ]
    return {
        "round": played.number,
        "pot": played.pot,
        "has_odds": played.percents is not None,
        "missed_cell": None if played.missed_cell is None else _cell(review, played.missed_cell),
        "better": better,
        "lead_changed": bool(played.new_leaders),
        "new_leaders": [names[player] for player in played.new_leaders],
        "calls": calls,
    }


def _player_dict(player: PlayerReview) -> dict[str, object]:
    entrant, costs = player.entrant, player.costs
    return {
        "name": entrant.name,
        "bot": entrant.bot,
        "rank": entrant.rank,
        "score": entrant.score,
        "time_ms": entrant.time_ms,
        "expected": None if player.luck is None else entrant.score - player.luck,
        "luck": player.luck,
        "known_luck": player.known_luck,
        "calls_without_odds": player.calls_without_odds,
        "right": player.right,
        "wrong": player.wrong,
        "blunders": player.blunders,
        "first_round": entrant.first_round,
        "costs": {
            "possible": costs.possible,
            "wrong": costs.wrong._asdict(),
            "shared": costs.shared._asdict(),
            "missed": costs.missed._asdict(),
            "costliest_round": costs.costliest_round,
        },
    }


def as_text(review: Review, followed: int | None) -> str:
    """With a player to follow, the others' calls are left out."""
    match = review.match
    names = {player.id: printable(player.name) for player in match.players}
    mines = "".join(review.solution).count("*")
    by = f" by {printable(match.stopped_by)}" if match.stopped_by else ""
    board = f"{len(review.solution)}x{review.cols} with {mines} {'mine' if mines == 1 else 'mines'}"
    round_heading = ("Round", "Player", "Cell", "Call", "Result", "Points", "Chance", "Best", "")
    player_heading = ("Rank", "Player", "Score", "Expected", "Luck", "Right", "Wrong", "Blunders", "")
    cost_heading = ("Player", "Possible", "Wrong calls", "Shared pots", "Missed rounds", "Costliest round")
    parts = [
        f"Match {match.number}: {board}. {_ENDINGS[match.reason]}{by}.",
        *(_summary(each) for each in review.players if each.entrant.id == followed),
        _table([round_heading, *_round_rows(review, names, followed)], "><<<<>>><"),
        _table([player_heading, *(_player_row(each, names) for each in review.players)], "><>>>>>><"),
        "\n".join(_ties(review.match.players, names)),
        _table([cost_heading, *(_cost_row(each, names) for each in review.players)], "<>>>>>"),
        "\n".join([_award_line(review, award) for award in awards_among(review.players)]),
        _KEY,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _ties(entrants: Sequence[Entrant], names: dict[int, str]) -> Iterator[str]:
    """Say where equal scores have different ranks."""
    for score, group in groupby(entrants, attrgetter("score")):
        level = list(group)
        if level[0].rank != level[-1].rank:
            times = [
                f"{names[each.id]} {each.time_ms / 1000} s" for each in level if each.time_ms is not None
            ]
            yield f"Time decided between those on {score}: {_listed(times)}."


def _summary(player: PlayerReview) -> str:
    entrant, costs = player.entrant, player.costs
    lines = [f"{printable(entrant.name)} scored {entrant.score} of a possible {costs.possible}."]
    causes = {"wrong call": costs.wrong, "shared pot": costs.shared, "missed round": costs.missed}
    for cause, cost in causes.items():
        if cost.rounds:
            lines.append(f"{cost.rounds:,} {cause}{'s' * (cost.rounds > 1)} cost {cost.points}.")
    if luck := player.shown_luck:
        lines.append(
            f"Good luck added {luck}." if luck > 0 else f"Bad luck accounts for {-luck} of what was lost."
        )
    if costs.costliest_round:
        lines.append(f"The costliest was round {costs.costliest_round}.")
    return "\n".join(lines)


def _round_rows(review: Review, names: dict[int, str], followed: int | None) -> list[Row]:
    """Within a round, who came and went stands before the calls."""
    entrants = review.match.players
    rows: list[tuple[int, Row]] = [
        (each.first_round, f"{each.first_round:>5}  {names[each.id]} came in.")
        for each in entrants
        if each.first_round > 1
    ]
    rows += [(each.round, _incident_row(each, names)) for each in review.incidents]
    shown = [each for each in entrants if followed in (None, each.id)]
    unseen = 1
    for played in review.rounds:
        number = played.number
        if unseen < number:
            until = f" until round {number}" if unseen < number - 1 else ""
            rows.append((unseen, f"{unseen:>5}  Nobody made a call{until}."))
        unseen = number + 1
        calls = [call for call in played.calls if call.player in names and followed in (None, call.player)]
        rows += [(number, _call_row(review, played, call, names)) for call in calls]
        callers = {call.player for call in calls}
        absent = [names[each.id] for each in shown if each.first_round <= number and each.id not in callers]
        if absent:
            advice = f"; {_better(review, played.better)}" if played.better else "."
            rows.append((number, f"{number:>5}  {_listed(absent)} missed this round{advice}"))
        if leaders := [names[player] for player in played.new_leaders]:
            rows.append((number, f"{number:>5}  {_listed(leaders)} took the lead."))
    in_order = [row for _, row in sorted(rows, key=itemgetter(0))]
    return in_order if review.rounds else [*in_order, "Nobody made a call."]


def _listed(players: Sequence[str]) -> str:
    more = f" and {len(players) - _NAMED_PLAYERS:,} more" if len(players) > _NAMED_PLAYERS else ""
    return ", ".join(players[:_NAMED_PLAYERS]) + more


def _call_row(review: Review, played: RoundReview, call: JudgedCall, names: dict[int, str]) -> Row:
    return (
        str(played.number),
        names[call.player],
        _cell(review, call.cell),
        _SIDES[call.mine],
        "right" if call.correct else "wrong",
        f"{call.points:+}",
        _chance(call.chance),
        _chance(played.best_chance),
        "; ".join(_remarks(review, played, call)),
    )


def _remarks(review: Review, played: RoundReview, call: JudgedCall) -> Iterator[str]:
    if call.chance is None:
        yield "no odds: out of time"
    elif call.blunder == "provably_wrong":
        yield "blunder: provably wrong"
    elif call.blunder and played.missed_cell is not None:
        yield f"blunder: {_cell(review, played.missed_cell)} was sure"
    if call.shared_with:
        yield f"shared with {call.shared_with:,}"
    if call.poor and played.better:
        yield _better(review, played.better)


def _better(review: Review, better: BetterCall) -> str:
    return f"better: {_cell(review, better.cell)} {_SIDES[better.mine]} ({_chance(better.chance)})"


def _award_line(review: Review, award: Award) -> str:
    kind, winner, value, shown, call = award
    name = printable(winner.name)
    if call:
        what = f"{_cell(review, call.cell)} {_SIDES[call.mine]} in round {call.round}"
        return f"Boldest right call: {name}, {what} ({_chance(value)})."
    if kind == "luck":
        return f"Luckiest: {name}, {shown:+.1f}."
    return f"Best judgement: {name}, {shown:.1f} points expected in all."


def _cost_row(player: PlayerReview, names: dict[int, str]) -> Row:
    costs = player.costs
    parts = map(_cost, (costs.wrong, costs.shared, costs.missed))
    return names[player.entrant.id], str(costs.possible), *parts, str(costs.costliest_round or "")


def _cost(cost: Cost) -> str:
    return f"{cost.rounds:,} cost {cost.points}" if cost.rounds else "none"


def _incident_row(incident: Incident, names: dict[int, str]) -> Row:
    by = printable(incident.by or "the operator")
    return f"{incident.round:>5}  " + _INCIDENTS[incident.kind].format(name=names[incident.player], by=by)


def _player_row(player: PlayerReview, names: dict[int, str]) -> Row:
    entrant = player.entrant
    if player.luck is None:
        expected = luck = "?"
        known = len(player.calls) - player.calls_without_odds
        remark = f"luck {player.shown_luck:+.1f} in the {known:,} of {len(player.calls):,} with odds"
    else:
        expected, luck, remark = f"{player.shown_expected:z.1f}", f"{player.shown_luck:+.1f}", ""
    counts = map(str, (player.right, player.wrong, player.blunders))
    return str(entrant.rank), names[entrant.id], str(entrant.score), expected, luck, *counts, remark


def _table(rows: Sequence[Row], alignments: str) -> str:
    """A table is never wrapped or cut to fit the terminal, because it may be kept as a record."""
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
