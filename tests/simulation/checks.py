"""What must hold after every step. A room's truth is read from its state, and ordered here by the rules."""

from typing import NamedTuple

from minepot.protocol import events, requests
from minepot.server.room.state import Holding, Lobby
from tests.simulation.addresses import GROUP_OF, PUBLIC_HOSTS


class Truth(NamedTuple):
    seats: tuple  # in list order
    host: int | None
    settings: object
    access: tuple
    batch_waits: bool
    phase: str
    numbers: tuple = ()  # of the match and the round
    board: tuple = ()
    deadlines_ms: tuple = ()
    picks: dict | None = None  # seat id: (row, col, mine)
    undecided_waits: bool = False
    paused: bool = False


def check_room(room, ledger, hosted, now_ms, listed):
    state, name = room.state, room.state.name
    account, book = ledger.accounts[name], ledger.book(state)
    book.check(state)
    for seat in state.seats:
        held, due = (
            (seat.score, seat.total),
            (account.scores[seat.id], book.total_of(state, seat, account.scores)),
        )
        assert held == due, f"scores: seat {seat.id} of {name} has score and total {held}, not {due}"
    if state.match:
        assert now_ms <= account.match_ends_ms, f"endings: the match in {name} is overdue"
        assert now_ms <= account.round_ends_ms, f"endings: the round in {name} is overdue"
    outbox, small = room._room._outbox, len(state.seats) <= listed
    for due_ms, wait_ms in ((outbox.batch_due_ms, 100), (outbox.undecided_due_ms, 1_000)):
        if due_ms is not None:
            assert 0 <= due_ms - now_ms <= (wait_ms if small else 2_000), f"views: {name}'s batch is late"
    return _truth(state, _host(state, account.appointed, hosted), outbox)


def check_rights(state, seat, request):
    """For a request that the room has carried out. A stand-in may do nothing that lasts."""
    lasts = isinstance(request, requests.SetAccess | requests.ResetTotals)
    lasts = lasts or (isinstance(request, requests.Kick) and (request.ban or request.erase))
    if lasts and state.members.owners:
        assert seat.is_owner or seat is state.seats.appointed, (
            f"access: {seat.name} stands in, and did {request}"
        )


def _host(state, appointed, hosted):
    guests = [s for s in state.seats if s.connected and not s.strategy]
    guests = [s for s in guests if s.is_owner or s.presenter or s.role != "spectator"]
    able = [(not s.is_owner, s.bot and not s.presenter, s.id) for s in guests]
    if appointed and appointed in [s.id for s in guests]:
        return appointed
    return min(able)[-1] if able and hosted else None


def _truth(state, host, outbox):
    in_order = sorted(state.seats, key=lambda s: (s.id != host, 2 if s.role == "spectator" else s.bot, s.id))
    seats = tuple([_entry(seat) for seat in in_order])
    access = state.closed, state.password_hash is not None, len(state.banned)
    always = seats, host, state.setup.settings, access, outbox.batch_due_ms is not None
    if isinstance(phase := state.phase, Lobby):
        return Truth(*always, "lobby", (state.last_match_number,), deadlines_ms=(phase.start_ms,), picks={})
    match, holding = phase.match, isinstance(phase, Holding)
    return Truth(
        *always,
        "holding" if holding else "picking",
        (match.number, match.round.number),
        tuple(match.board.visible_rows()),
        (match.ends_ms, match.round.ends_ms, phase.reveal_ms if holding else match.round.ends_ms),
        {
            seat.id: (*divmod(cell, match.board.cols), mine)
            for seat, (cell, mine) in match.round.picks.items()
        },
        outbox.undecided_due_ms is not None,
        match.pause is not None,
    )


def _entry(who):
    """Of a server's seat or a client's player."""
    address = None if who.address in PUBLIC_HOSTS and not hasattr(who, "rank") else who.address
    play = who.score, who.total, who.idle, who.strategy, who.first_round or 1
    return who.id, who.name, address, who.bot, who.connected, who.role, *play


def check_peer(peer, truths, ledger, listed, pinged):
    if peer.ended:
        assert peer.hung_up or peer.bye or peer.flooding, f"answers: {peer} was cut off without a bye"
        return
    if not peer.up_to_date:
        return
    place, view = peer.connection.session.place, peer.view
    assert bool(place) == bool(view.you), f"views: {peer} and the server disagree on whether it has a seat"
    truth = truths[place[0].state.name] if place else None
    batch_waits = truth and truth.batch_waits and not pinged
    owed = [answer for answer in peer.unanswered.values() if not (answer == "roster" and batch_waits)]
    assert not owed, f"answers: {peer} is still owed {owed}"
    if truth is None or peer.checked_against is truth:
        return
    peer.checked_against = truth
    room, seat = place
    _check_at_once(peer, seat, truth)
    if not batch_waits:
        _check_batched(peer, seat, truth, listed)
    if truth.phase == "picking" and (pinged or not truth.undecided_waits):
        _check_undecided(peer, seat, truth, listed, ledger.accounts[view.room].steady)
    if peer.odds and truth.numbers[:1] == (peer.odds.match,) and room.state.match:
        _check_certainties(peer, room.state.match.board)
    if truth.phase == "lobby":
        _check_standings(peer, seat, room.state.phase.result, listed)
    elif view.last_reveal:
        _same(peer, "pot", view.last_reveal.pot, ledger.accounts[view.room].last_pot, kind="scores")


def _check_at_once(peer, seat, truth):
    view, pick = peer.view, peer.view.pick
    _same(peer, "itself", _entry(view.you), _entry(seat))
    _same(peer, "settings", view.settings, truth.settings)
    _same(peer, "access", (view.access.closed, view.access.locked, view.access.bans), truth.access)
    _same(peer, "phase", view.phase, truth.phase)
    _same(peer, "own pick", pick and (pick.row, pick.col, pick.mine), truth.picks.get(seat.id))
    if truth.phase == "lobby":
        (start_ms,) = truth.deadlines_ms
        _same(peer, "a countdown", view.starts_at is not None, start_ms is not None)
        if start_ms and peer.timely:
            assert abs(view.starts_at * 1000 - start_ms) < 1, (
                f"views: {peer} counts down to {view.starts_at} s"
            )
    else:
        _same(peer, "match and round", (view.match, view.round), truth.numbers)
        _same(peer, "board", view.board, truth.board)
        _same(peer, "a pause", bool(view.pause), truth.paused)
        if peer.timely and not truth.paused:
            ends_at = view.match_ends_at, view.round_ends_at, view.reveal_at
            close = all(abs(at * 1000 - ms) < 1 for at, ms in zip(ends_at, truth.deadlines_ms, strict=True))
            assert close, f"views: {peer} has its clocks end at {ends_at} s, not {truth.deadlines_ms} ms"


def _check_batched(peer, seat, truth, listed):
    view, named = peer.view, truth.seats[:listed]
    _same(peer, "host and total", (view.host, view.total), (truth.host, len(truth.seats)))
    _same(peer, "list", tuple([_entry(player) for player in view.listed]), named)
    visible, tallies = truth.picks if seat.id in truth.picks else {}, {}
    for row, col, mine in visible.values():
        safe_calls, mine_calls = tallies.get((row, col), (0, 0))
        tallies[row, col] = (safe_calls, mine_calls + 1) if mine else (safe_calls + 1, mine_calls)
    _same(peer, "tallies", view.tallies, tallies)
    _same(peer, "calls", set(view.calls), {(who[0], *visible[who[0]]) for who in named if who[0] in visible})


def _check_undecided(peer, seat, truth, listed, steady):
    """Once half have picked it goes on for the round, even if comings and goings make them fewer again."""
    told = peer.view.undecided
    awaited = [who for who in truth.seats if who[4:6] == (True, "player") and not who[8]]
    missing = [who for who in awaited if who[0] not in truth.picks]
    if seat.id in truth.picks or not missing:
        return
    half_have_picked = len(truth.picks) >= len(missing)
    ids = tuple([who[0] for who in truth.seats[:listed] if who in missing])
    if seat.progress and (told or truth.picks):
        _same(peer, "progress", told, events.Undecided(truth.numbers[1], len(missing), ids, len(truth.picks)))
    elif steady and not half_have_picked:
        _same(peer, "undecided", told, None, kind="secrecy")
    elif told or half_have_picked:
        _same(peer, "undecided", told, events.Undecided(truth.numbers[1], len(missing), ids))


def _check_certainties(peer, board):
    percents = [percent for row in peer.odds.percents for percent in row]
    for cell, percent in enumerate(percents):
        assert percent != (0 if board.is_mine(cell) else 100), f"views: {peer} got wrong {peer.odds}"


def check_reach(peer):
    """For a step in which nothing happened but a `check_ban`."""
    room, seat = peer.connection.session.place
    seats = room.state.seats
    assert seat is seats.host or seat.is_owner, f"secrecy: {peer} is not the host, and was sent {peer.reach}"
    target = seats.with_id(peer.reach.player)
    if target is None:  # it has gone, and only its member is known
        return
    group = GROUP_OF[target.address]
    others = [
        each for each in seats if not (each is target or each.departed or each.presenter or each.progress)
    ]
    sharing = [each for each in others if group and GROUP_OF[each.address] == group]
    _same(peer, "a ban's reach", peer.reach.others, len(sharing))
    _same(peer, "its own address", peer.reach.yours, seat in sharing and seat.id != peer.reach.player)


def _check_standings(peer, seat, result, listed):
    standings = peer.view.standings
    if standings is None:
        assert not (result and seat in result.ranks), f"views: {peer} played, and has no standings"
        return
    scores = {player.id: (player.score, -(player.time_ms or 0)) for player in result.ranks}
    ranks = {who: 1 + len([s for s in scores.values() if s > score]) for who, score in scores.items()}
    best = sorted(ranks.items(), key=lambda entry: entry[::-1])[:listed]
    _same(peer, "result", (standings.reason, standings.board), (result.reason, result.solution))
    _same(peer, "who stopped the match", standings.stopped_by, result.stopped_by)
    _same(peer, "leaderboard", [(player.id, player.rank) for player in standings.players], best)
    _same(peer, "own rank", standings.you and standings.you.rank, ranks.get(seat.id))


def _same(peer, what, seen, held, kind="views"):
    assert seen == held, f"{kind}: {peer} has {what} as {seen}; the server has {held}"
