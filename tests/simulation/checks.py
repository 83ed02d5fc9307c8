"""What must hold after every step. A room's truth is read from its state, and ordered here by the rules."""

from typing import NamedTuple

from minepot.server.room.state import Holding, Lobby

PUBLIC_HOST = "8.8.8.8"  # only ever a label on a connection in memory


class Truth(NamedTuple):
    seats: tuple  # in list order
    host: int | None
    settings: object
    phase: str
    numbers: tuple  # of the match and the round
    board: tuple
    deadlines_ms: tuple
    picks: dict  # seat id: (row, col, mine)
    batch_waits: bool


def check_room(room, account, now_ms, listed):
    state, name = room.state, room.state.name
    for seat in state.seats:
        held, due = (seat.score, seat.total), (account.scores[seat.id], account.totals[seat.id])
        assert held == due, f"scores: seat {seat.id} of {name} has score and total {held}, not {due}"
    if state.match:
        assert now_ms <= account.match_ends_ms, f"endings: the match in {name} is overdue"
        assert now_ms <= account.round_ends_ms, f"endings: the round in {name} is overdue"
    batch_due_ms = room._room._outbox.batch_due_ms
    longest_wait_ms = 100 if len(state.seats) <= listed else 2_000
    assert batch_due_ms is None or 0 <= batch_due_ms - now_ms <= longest_wait_ms, (
        f"views: {name}'s batch is late"
    )
    return _truth(state, batch_waits=batch_due_ms is not None)


def _truth(state, batch_waits):
    hosts = [(s.bot, s.id) for s in state.seats if s.connected and s.role != "spectator" and not s.strategy]
    host = min(hosts)[1] if hosts else None
    in_order = sorted(state.seats, key=lambda s: (s.id != host, 2 if s.role == "spectator" else s.bot, s.id))
    seats = tuple([_entry(seat) for seat in in_order])
    phase, settings = state.phase, state.setup.settings
    if isinstance(phase, Lobby):
        return Truth(seats, host, settings, "lobby", (state.last_match_number,), (), (), {}, batch_waits)
    match, holding = phase.match, isinstance(phase, Holding)
    return Truth(
        seats,
        host,
        settings,
        "holding" if holding else "picking",
        (match.number, match.round.number),
        tuple(match.board.visible_rows()),
        (match.ends_ms, match.round.ends_ms, phase.reveal_ms if holding else match.round.ends_ms),
        {
            seat.id: (*divmod(cell, match.board.cols), mine)
            for seat, (cell, mine) in match.round.picks.items()
        },
        batch_waits,
    )


def _entry(who):
    """Of a server's seat or a client's player."""
    address = None if who.address == PUBLIC_HOST and not hasattr(who, "rank") else who.address
    return who.id, who.name, address, who.bot, who.connected, who.role, who.score, who.total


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
    if truth.phase == "lobby":
        _check_standings(peer, seat, room.state.phase.result, listed)
    elif view.last_reveal:
        _same(peer, "pot", view.last_reveal.pot, ledger.accounts[view.room].last_pot, kind="scores")


def _check_at_once(peer, seat, truth):
    view, pick = peer.view, peer.view.pick
    _same(peer, "itself", _entry(view.you), _entry(seat))
    _same(peer, "settings", view.settings, truth.settings)
    _same(peer, "phase", view.phase, truth.phase)
    _same(peer, "own pick", pick and (pick.row, pick.col, pick.mine), truth.picks.get(seat.id))
    if truth.phase != "lobby":
        _same(peer, "match and round", (view.match, view.round), truth.numbers)
        _same(peer, "board", view.board, truth.board)
        if peer.timely:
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
        tallies[row, col] = (safe_calls + (not mine), mine_calls + mine)
    _same(peer, "tallies", view.tallies, tallies)
    _same(peer, "calls", set(view.calls), {(who[0], *visible[who[0]]) for who in named if who[0] in visible})


def _check_standings(peer, seat, result, listed):
    standings = peer.view.standings
    if standings is None:
        assert not (result and seat in result.ranks), f"views: {peer} played, and has no standings"
        return
    scores = {player.id: player.score for player in result.ranks}
    ranks = {who: 1 + sum(other > score for other in scores.values()) for who, score in scores.items()}
    best = sorted(ranks.items(), key=lambda entry: entry[::-1])[:listed]
    _same(peer, "result", (standings.reason, standings.board), (result.reason, result.solution))
    _same(peer, "leaderboard", [(player.id, player.rank) for player in standings.players], best)
    _same(peer, "own rank", standings.you and standings.you.rank, ranks.get(seat.id))


def check_empty(world):
    server = world.server
    assert list(server.rooms) == ["main"], f"leftovers: an empty server has the rooms {list(server.rooms)}"
    main = server.rooms["main"].state
    left = (
        len(main.seats),
        main.match,
        server.holdings.bot_count,
        len(server.connections),
        world.clock.pending(),
    )
    assert not any(left), f"leftovers: an empty server has these seats, match, bots, sockets, timers: {left}"


def _same(peer, what, seen, held, kind="views"):
    assert seen == held, f"{kind}: {peer} has {what} as {seen}; the server has {held}"
