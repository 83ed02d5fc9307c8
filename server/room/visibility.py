"""Who may see what. Every event that carries a board, a pick or a player is built here.

Three things are secret: unrevealed mines, until the standings; picks, from anyone whose own pick does not
stand, until the reveal; and public IP addresses.
"""

from collections.abc import Collection, Iterable
from itertools import islice

from minepot.protocol import events
from minepot.protocol.events import LISTED_PLAYERS, Call, Event, Player, Tally
from minepot.protocol.requests import ListPlayers, ListTotals

from ..addresses import is_on_a_lan
from .authority import authority
from .match import Choice, Match, Result, ScoredPick
from .seats import Seat
from .state import Holding, Lobby, RoomState


def may_see_picks(match: Match) -> Collection[Seat]:
    """Return the seats that may see the open round's picks: those whose own pick stands."""
    return match.round.picks


def player(state: RoomState, seat: Seat, rank: int | None = None) -> Player:
    is_shown = seat.address and not state.rules.hides_addresses and is_on_a_lan(seat.address)
    address = seat.address if is_shown else None
    member = state.members.with_seat_id(seat.id)
    return Player(
        seat.id,
        seat.name,
        address,
        seat.bot,
        seat.connected,
        seat.role,
        seat.score,
        seat.total,
        rank,
        seat.idle,
        seat.strategy,
        seat.first_round if seat.first_round > 1 else None,
        ("round" if seat.drops_in else "match") if seat.role == "waiting" and seat.connected else None,
        seat.time_ms if rank else None,
        seat.is_owner or None,
        True if seat.kick else None,
        True if member and member.key_hashes else None,
    )


def roster(state: RoomState, *, with_players: bool) -> events.Roster:
    host = state.seats.host
    players = tuple([player(state, seat) for seat in state.seats.listed]) if with_players else None
    stands_in = host is not None and authority(state, host) == "stand_in"
    return events.Roster(host.id if host else None, len(state.seats), players, stands_in or None)


def board(match: Match) -> events.Match:
    return events.Match(match.number, match.board.mines, tuple(match.board.visible_rows()))


def open_round(match: Match, now_ms: int) -> events.Round:
    clock_ms = match.clock_ms(now_ms)
    round_ms, match_ms = match.round.ends_ms - clock_ms, match.ends_ms - clock_ms
    return events.Round(match.number, match.round.number, match.pot, round_ms, match_ms)


def hold(phase: Holding, now_ms: int) -> events.Hold:
    return events.Hold(phase.match.round.number, phase.reveal_ms - phase.match.clock_ms(now_ms))


def paused(state: RoomState, match: Match, by: str | None, now_ms: int) -> events.Paused:
    clocks = open_round(match, now_ms)
    return events.Paused(
        paused=match.pause is not None,
        round_ms=clocks.round_ms,
        match_ms=clocks.match_ms,
        reveal_ms=hold(state.phase, now_ms).reveal_ms if isinstance(state.phase, Holding) else None,
        pause_ms=max(match.pause.until_ms - now_ms, 0) if match.pause else None,
        by=by,
    )


def own_pick(match: Match, choice: Choice) -> events.Picked:
    row, col = divmod(choice.cell, match.board.cols)
    return events.Picked(match.number, match.round.number, row, col, choice.mine)


def picks(match: Match, cells: Iterable[int], callers: Iterable[Seat] | None) -> events.Picks:
    """This event may go only to those who `may_see_picks`."""
    calls = None if callers is None else _calls(match, callers)
    return events.Picks(match.round.number, _tallies(match, cells), calls)


def undecided(state: RoomState, match: Match) -> events.Undecided:
    """Who is still to pick is no secret. Where and what the others picked is."""
    picked = match.round.picks
    players = [
        seat for seat in state.seats.listed if seat.connected and seat.role == "player" and not seat.idle
    ]
    ids = tuple([seat.id for seat in players if seat not in picked])
    return events.Undecided(match.round.number, match.present_count - match.idle_count - len(picked), ids)


def access(state: RoomState) -> events.Access:
    return events.Access(state.closed, locked=state.password_hash is not None, bans=len(state.banned))


def reveal(state: RoomState, match: Match, opened: list[int], scored: list[ScoredPick]) -> events.Reveal:
    cols, solution, named = match.board.cols, match.board.solution, state.seats.listed
    deltas = {pick.seat: pick.delta for pick in scored}
    return events.Reveal(
        round=match.round.number,
        pot=match.pot,
        cells=tuple([(cell // cols, cell % cols, solution[cell]) for cell in sorted(opened)]),
        tallies=_tallies(match, match.round.tallies),
        calls=_calls(match, named),
        scores=tuple([(seat.id, deltas[seat], seat.score, seat.total) for seat in named if seat in deltas]),
    )


def outcome(match: Match, pick: ScoredPick) -> events.Outcome:
    return events.Outcome(match.round.number, pick.correct, pick.delta, pick.seat.score, pick.seat.total)


def standings(state: RoomState, result: Result, viewer: Seat | None = None) -> events.Standings:
    best = _ranked_page(state, result.ranks, 0, LISTED_PLAYERS)
    you = own_standing(state, result, viewer) if viewer else None
    return events.Standings(
        result.match,
        result.reason,
        result.solution,
        len(result.ranks),
        best,
        you,
        result.stopped_by,
        result.cause,
    )


def own_standing(state: RoomState, result: Result, viewer: Seat) -> Player | None:
    return player(state, viewer, result.ranks[viewer]) if viewer in result.ranks else None


def page(state: RoomState, viewer: Seat, request: ListPlayers) -> events.Players:
    phase = state.phase
    if request.order == "rank":
        ranked = phase.result if isinstance(phase, Lobby) else phase.match
        ranks = ranked.ranks if ranked else {}
        total, players = len(ranks), _ranked_page(state, ranks, request.offset, request.limit)
    else:
        seats = state.seats.page(request.offset, request.limit)
        total, players = len(state.seats), tuple([player(state, seat) for seat in seats])
    calls: tuple[Call, ...] = ()
    if state.match and viewer in may_see_picks(state.match):
        calls = _calls(state.match, filter(None, [state.seats.with_id(each.id) for each in players]))
    return events.Players(request.order or "list", request.offset, total, players, calls)


def totals(state: RoomState, request: ListTotals) -> events.Totals:
    span, offset = request.span, request.offset
    return events.Totals(
        span, offset, len(state.totals.table(span)), state.totals.rows(span, offset, request.limit)
    )


def catch_up(state: RoomState, viewer: Seat, now_ms: int) -> list[Event]:
    """Return what brings a joiner, new or returning, up to date."""
    phase = state.phase
    news: list[Event] = [events.NewSettings(state.setup.settings), roster(state, with_players=True)]
    if state.closed or state.password_hash or state.banned:
        news.append(access(state))
    if isinstance(phase, Lobby):
        member = state.members.with_seat_id(viewer.id)
        if phase.result and (viewer in phase.result.ranks or (member and member.key_hashes)):
            news.append(standings(state, phase.result, viewer))
        if phase.start_ms is not None and phase.start_ms > now_ms:
            news.append(events.Countdown(phase.start_ms - now_ms))
        return news
    match = phase.match
    news += [board(match), open_round(match, now_ms)]
    if viewer in may_see_picks(match):
        news += [
            own_pick(match, match.round.picks[viewer]),
            picks(match, match.round.tallies, state.seats.listed),
        ]
    if isinstance(phase, Holding):
        news.append(hold(phase, now_ms))
    if match.pause:
        news.append(paused(state, match, match.pause.by, now_ms))
    return news


def _tallies(match: Match, cells: Iterable[int]) -> tuple[Tally, ...]:
    cols, tallies, found = match.board.cols, match.round.tallies, []
    for cell in cells:
        not_a_mine, mine = tallies.get(cell, (0, 0))
        found.append((cell // cols, cell % cols, not_a_mine, mine))
    return tuple(found)


def _calls(match: Match, seats: Iterable[Seat]) -> tuple[Call, ...]:
    cols, choices, found = match.board.cols, match.round.picks, []
    for seat in seats:
        if seat in choices:
            cell, mine = choices[seat]
            found.append((seat.id, cell // cols, cell % cols, mine))
    return tuple(found)


def _ranked_page(state: RoomState, ranks: dict[Seat, int], offset: int, limit: int) -> tuple[Player, ...]:
    offset = min(offset, len(ranks))
    return tuple([player(state, seat, rank) for seat, rank in islice(ranks.items(), offset, offset + limit)])
