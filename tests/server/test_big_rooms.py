from hypothesis import given
from hypothesis import strategies as st

from minepot.protocol import Settings
from minepot.server.live import occupants
from minepot.server.room.seats import Seat
from minepot.server.room.setup import Setup
from minepot.server.room.state import RoomState
from tests.support.memory import MINE, SAFE


def test_broadcasts_name_only_the_listed_but_count_everyone(world):
    players = world.match(130)
    for player in players[:-1]:
        player.pick(MINE)
    last = players[-1]
    last.pick(SAFE, mine=False)
    assert last.view.tallies == {MINE: (0, 129), SAFE: (1, 0)}
    assert [call[0] for call in last.view.calls] == list(range(1, 101))
    assert last.do("list_players", offset=128, limit=5)[0]["calls"] == [
        [129, *MINE, True],
        [130, *SAFE, False],
    ]
    world.wait(3)
    assert len(last.last("reveal")["scores"]) == len(last.last("reveal")["calls"]) == 100
    assert (last.view.you.score, len(last.view.players)) == (65, 101)

    players[0].do("stop")
    standings = players[110].last("standings")
    assert (standings["total"], len(standings["players"]), standings["players"][0]["id"]) == (130, 100, 130)
    assert (standings["you"]["id"], standings["you"]["rank"]) == (111, 2)


def test_a_roster_leaves_the_players_out_when_only_the_total_changed(world):
    first, *_ = [world.join() for _ in range(100)]
    world.wait(2)
    world.join(bot=True)
    world.wait(2)
    assert first.last("roster") == {"type": "roster", "host": 1, "total": 101}


def test_a_caller_who_moves_into_the_listed_players_is_then_named(world):
    people = [world.join() for _ in range(99)]
    bot = world.join(bot=True)
    people[0].do("start")
    late = world.join()  # a person, so the bot is no longer listed
    cell = bot.view.hidden_cells[0]
    bot.pick(cell)
    assert bot.synced().calls == ()
    world.wait(2)
    late.do("leave")
    world.wait(2)
    assert bot.view.calls == ((bot.id, *cell, True),)


def test_pages_in_list_and_rank_order(world):
    ann, bob, cy = world.match(3)
    watcher = world.join("eye", spectator=True)
    cy.pick(MINE)
    world.wait(20)
    ann.drop()

    def page(offset, limit, order=None):
        (answer,) = watcher.do("list_players", offset=offset, limit=limit, order=order)
        return answer["total"], [(player["name"], player["rank"]) for player in answer["players"]]

    assert page(0, 500) == (4, [("p2", None), ("p1", None), ("p3", None), ("eye", None)])
    assert page(0, 2, "rank") == (3, [("p3", 1), ("p1", 2)])
    cy.do("leave")
    bob.do("stop")
    assert page(0, 9, "rank") == (3, [("p3", 1), ("p1", 2), ("p2", 2)])
    assert page(2**63, 1, "rank") == (3, [])
    assert page(2**63, 1) == (3, [])


def test_a_broadcast_is_encoded_once_and_its_writes_are_spread_over_turns(world, monkeypatch):
    players = world.match(300)
    encoded = []
    encode = occupants.encode
    monkeypatch.setattr(occupants, "encode", lambda event: encoded.append(event.type) or encode(event))
    world.wait(19.999)
    still_queued = []
    world.clock.callLater(
        0.001, lambda: still_queued.extend(c for c in world.server.connections if c.output.size)
    )
    world.wait(0.001)
    assert encoded == ["reveal", "round"]
    assert len(still_queued) == 300 - occupants.WRITES_PER_TURN
    assert all(player.view.round == 2 for player in players)


@given(
    st.lists(
        st.tuples(
            st.booleans(), st.booleans(), st.booleans(), st.sampled_from(["Ann", "ann 2", "ANN", "x" * 16])
        ),
        max_size=50,
    )
)
def test_seats_keep_the_rules_order_and_unique_names(arrivals):
    state = RoomState("main", Setup(Settings()))
    seats = state.seats
    for number, (bot, spectator, connected, name) in enumerate(arrivals, 1):
        seats.add(
            seat := Seat(
                id=number, name=state.free_name(name), role="spectator" if spectator else "player", bot=bot
            )
        )
        if connected:
            seats.connect(seat)
    people = [seat for seat in seats if not seat.bot and not seat.is_spectator]
    bots = [seat for seat in seats if seat.bot and not seat.is_spectator]
    host = [seat for seat in people + bots if seat.connected][:1]
    expected = (
        host
        + [seat for seat in people + bots if seat not in host]
        + [seat for seat in seats if seat.is_spectator]
    )
    assert [seat for offset in range(0, 51, 3) for seat in seats.page(offset, 3)] == expected
    assert len({seat.name.casefold() for seat in seats if len(seat.name) <= 16}) == len(arrivals)
