from minepot.client.room.player_pages import PlayerPages
from minepot.protocol.events import Player, Players


def players(ids):
    return tuple(Player(id, f"p{id}", None, False, True, "player", 0, 0, None) for id in ids)


def offsets(pages, in_sight, now_s):
    return [request.offset for request in pages.wanted(in_sight, 1000, now_s)]


def test_only_pages_near_the_rows_in_sight_are_fetched_and_kept_fresh():
    pages = PlayerPages("list")
    assert offsets(pages, range(10), 0) == []
    assert offsets(pages, range(85, 95), 0) == [100]
    assert offsets(pages, range(85, 95), 0.5) == []
    pages.add(Players("list", 100, 1000, players(range(100, 200)), ()))
    assert offsets(pages, range(150, 160), 1) == [100]
    assert offsets(pages, range(230, 240), 5) == [200]


def test_nobody_comes_twice_and_calls_last_a_round():
    pages = PlayerPages("list")
    pages.add(Players("list", 100, 103, players([99, 100, 101]), ((100, 0, 0, True),)))
    assert [player.id for player in pages.after(players([101, *range(100)]), 103)] == [101, *range(101)]
    assert pages.calls == [(100, 0, 0, True)]
    pages.new_round()
    assert pages.calls == []
