"""Counts again, from the rooms and the sockets themselves, what the server has on each address's account."""

from collections import Counter, defaultdict

from tests.simulation.addresses import GROUP_OF


def check_shares(world):
    server, held, seats = world.server, defaultdict(Counter), defaultdict(set)
    absent = defaultdict(set)
    for state in [*(room.state for room in server.rooms.values()), *server.rooms.shelf._states.values()]:
        for member in state.members:
            if not (member.seats or member.owner):
                absent[GROUP_OF[member.address]].add((state.name, member.id))
    for name, room in server.rooms.items():
        held[GROUP_OF[room.state.creator]]["room"] += 1
        for seat in room.state.seats:
            if seat.strategy:
                held[GROUP_OF[seat.origin]]["bot"] += 1
            else:
                seats[GROUP_OF[seat.origin]].add((name, seat.id))
    held[None]["room"] = world.shares[None].held["room"]  # the server's own count only once used
    for connection in server.connections:
        mine = held[GROUP_OF[connection.transport.getPeer().host]]
        mine["socket"] += 1
        mine["session"] += connection.account.is_session
        mine["unsent_bytes"] += connection.account.unsent_bytes
    for group, share in world.shares.items():
        counted = share.held
        assert counted == held[group], f"shares: {group} is charged {counted}, and has {held[group]}"
        assert share.seats.keys() == seats[group], (
            f"shares: {group} is charged the seats {list(share.seats)}, and has {seats[group]}"
        )
        assert share.absent_members.keys() == absent[group], f"shares: {group} is charged other members"
    assert not len(server.job_queue), "shares: a worker's job that is over is still charged"
    bots = sum(each["bot"] for each in held.values())
    assert server.quotas.bot_count == bots, f"shares: {server.quotas.bot_count} bots counted, not {bots}"
    open_rooms = {room._review_requests for room in server.rooms.values()}
    assert server.review_cache._holder_of.keys() <= open_rooms, "shares: a closed room's match is still kept"
    assert not server.scheduler.waiting_count, "shares: an idle server keeps work waiting"


def check_empty(world, config):
    server, standing = world.server, {"main", *config.rooms}
    assert set(server.rooms) == standing, f"leftovers: an empty server has the rooms {list(server.rooms)}"
    for name, room in server.rooms.items():
        bots = config.rooms[name].bots if name in config.rooms else ()
        seated = tuple([seat.strategy for seat in room.state.seats])
        assert seated == bots, f"leftovers: {name} has seats with the strategies {seated}, not {bots}"
        assert not room.state.match, f"leftovers: a match is running in {name}"
    assert not len(server.connections), "leftovers: an empty server has connections"
    assert not server.connections.evictable._by_share, "leftovers: an empty server has sockets to evict"
    remembers = any(room.state.members.has_keys for room in server.rooms.values())  # and so times its evening
    assert remembers or not world.clock.pending(), (
        f"leftovers: an empty server has the timers {world.clock.pending()}"
    )
    check_shares(world)
