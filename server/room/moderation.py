"""What a host does about one person: kick, ban, erase, rename, merge or appoint. Each returns its facts.

The host names a player by a seat's id. An id under which someone played or was kicked still names them after
the seat has gone, because a rude name stays in the results and the totals.
"""

from attrs import evolve

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname, name_key

from ..addresses import address_group
from . import visibility
from .authority import authority, require_full_host
from .facts import Fact, HostAppointed, MembersMerged, PlayerErased, PlayerRenamed, SeatChanged, Who
from .match import Result, rank
from .members import Member
from .outbox import Outbox
from .seating import Seating
from .seats import ERASED_NAME, Seat
from .state import Lobby, RoomState

BANS_PER_ROOM = 1_000


class Moderation:
    def __init__(self, state: RoomState, outbox: Outbox, seating: Seating) -> None:
        self._state = state
        self._outbox = outbox
        self._seating = seating

    def check_ban(self, host: Seat, seat_id: int) -> None:
        seat = self._find(seat_id)
        others = self._seating.neighbours(seat)
        self._outbox.to_seat(host, events.BanReach(seat.id, len(others), host in others))

    def kick(self, host: Seat, request: requests.Kick, now_ms: int) -> list[Fact]:
        state, by = self._state, Who.of(host)
        lasts = request.ban or request.erase
        if lasts:
            require_full_host(state, host)
        seat = self._find(request.player) if lasts else self._seating.find(request.player)
        member = state.members.with_seat_id(seat.id)
        if seat is host or (request.erase and member and host in member.seats):
            raise Refusal("bad_player", "You cannot kick yourself. Leave instead.")
        self._require_rank(host, seat)
        if seat.is_owner:
            raise Refusal("bad_player", f"{seat.name} owns this room, and cannot be kicked.")
        banned = bool(request.ban and seat.address)
        if request.ban and seat.address:
            self._ban(seat.address)
        bye = events.Bye("kicked", f"The host {'banned' if banned else 'removed'} you from the room.")
        was_erased = bool(member and member.erased)
        self._outbox.to_all(
            events.Kicked(seat.id, seat.name, by.name, banned, request.erase or was_erased or None)
        )
        facts: list[Fact]
        if not seat.departed:
            facts = self._seating.kick(seat, by, bye, now_ms, banned=banned)
        else:
            facts = [SeatChanged(Who.of(seat), "kicked", by, banned)]
            if seat.kick and banned:
                seat.kick = evolve(seat.kick, banned=True)
        if request.erase and not was_erased:
            facts += self._erase(state.members.of(seat), by, bye, now_ms)
        if banned:
            self._outbox.to_all(visibility.access(state))
        return facts

    def rename(self, host: Seat, seat_id: int, name: str, now_ms: int) -> list[Fact]:
        state, seat = self._state, self._find(seat_id)
        self._require_rank(host, seat)
        wanted, who = clean_nickname(name), Who.of(seat)
        member = state.members.of(seat)
        if member.erased:
            raise Refusal("bad_player", "That player has been erased, and has no name to change.")
        name = state.free_name(wanted, member)
        seat_ids = frozenset([seat.id])
        if not seat.is_spectator:
            seat_ids = member.seat_ids - {each.id for each in member.seats if each.is_spectator}
            state.members.rename(member, name)
        elif not (member.has_played or member.playing_seat):
            state.members.rename(member, name)
        member.name_locked = member.name_locked or host not in member.seats
        state.members.note(member)
        facts: list[Fact] = [PlayerRenamed(who, seat_ids, name, Who.of(host), member.has_played)]
        for each in member.seats:
            if each.id in seat_ids:
                self._seating.set_name(each, name, now_ms)
        self._replace_as_doer(who.name, name, now_ms)
        if result := self._state.result:
            renamed = [each for each in result.ranks if each.id in seat_ids]
            for each in renamed:
                each.name = name
            if renamed or result.stopped_by == who.name:
                self._amend(result, result.ranks, who.name, name)
        self._outbox.to_all(events.TotalsChanged())
        return facts

    def merge(self, host: Seat, request: requests.Merge, now_ms: int) -> list[Fact]:
        state = self._state
        state.require_lobby()
        seat = self._seating.find(request.player)
        new, old, who = state.members.with_seat_id(seat.id), self._old_self(request.name), Who.of(seat)
        if new is None or not new.key_hashes or seat.is_spectator:
            raise Refusal("bad_player", f"{seat.name} only watches or has no key, and cannot be merged.")
        if new is old:
            raise Refusal("bad_player", f"{seat.name} is that member already.")
        if (old.owner or new.owner) and not host.is_owner:
            raise Refusal("not_owner", "One of the two owns this room, so only an owner can merge them.")
        facts: list[Fact] = [MembersMerged(who, old.name, Who.of(host))]
        if old_seat := old.playing_seat:
            self._outbox.to_seat(old_seat, events.Bye("replaced", "The host moved you to another seat."))
            facts += self._seating.free(old_seat, "left", now_ms)
        state.members.merge(new, old)
        state.totals.changed()
        state.members.rename(old, state.free_name(old.name, old))
        seat.total = old.evening.points
        self._seating.set_name(seat, old.name, now_ms)
        if old.owner:
            self._seating.set_owner(old, True, now_ms)
        self._outbox.announce_totals()
        return [*facts, SeatChanged(Who.of(seat), "renamed")]

    def appoint(self, host: Seat | None, seat: Seat, now_ms: int) -> list[Fact]:
        """Without a host it is the operator's choice. Only a member can own, so an owner may stay one."""
        members = self._state.members
        if not seat.can_host:
            raise Refusal("bad_player", f"{seat.name} is a spectator or the server's bot, and cannot host.")
        if seat is host:
            raise Refusal("bad_player", "You are the host already.")
        giver, heir = members.with_seat_id(host.id) if host else None, members.with_seat_id(seat.id)
        if giver and giver.owner and heir and heir.key_hashes and heir is not giver:
            self._seating.set_owner(giver, False, now_ms)
            self._seating.set_owner(heir, True, now_ms)
        elif host:
            for each in (host, seat):
                self._outbox.show_self_to(each)
        self._state.seats.appoint(seat)
        self._outbox.seat_changed(None, now_ms)
        return [HostAppointed(Who.of(seat), Who.of(host) if host else None)]

    def _find(self, seat_id: int) -> Seat:
        """Return the seat or, if it has gone, one made up to stand for its member."""
        state = self._state
        if seat := state.seats.with_id(seat_id):
            return seat
        member = state.members.with_seat_id(seat_id)
        if member is None:
            return self._seating.find(seat_id)
        if (seat := member.playing_seat) and not seat.departed:
            return seat
        return Seat(
            id=seat_id,
            name=member.name,
            role="player",
            address=None if member.strategy else member.address,
            departed=True,
            is_owner=member.owner,
        )

    def _require_rank(self, host: Seat, seat: Seat) -> None:
        """A stand-in deals only with the guests who are here, and never with whoever they stand in for."""
        is_above = seat.departed or self._state.seats.is_ahead(seat, host)
        if is_above and authority(self._state, host) == "stand_in":
            raise Refusal(
                "not_owner", f"You only stand in for the host, so you cannot do that to {seat.name}."
            )

    def _ban(self, address: str) -> None:
        if len(self._state.banned) >= BANS_PER_ROOM:
            raise Refusal(
                "server_full", f"A room bans at most {BANS_PER_ROOM:,} addresses. Lift some, or close it."
            )
        self._state.banned.add(address_group(address))

    def _erase(self, member: Member, by: Who, bye: events.Bye, now_ms: int) -> list[Fact]:
        """Their picks stay in the match's record without a name, as the others' points depend on them."""
        state, facts = self._state, list[Fact]()
        name, seat_ids = member.name, member.seat_ids
        for seat in [seat for seat in member.seats if not seat.departed]:
            facts += self._seating.kick(seat, by, bye, now_ms, banned=False)
        for seat in list(member.seats):  # those that the running match still lists
            facts += self._seating.unlist(seat, now_ms)
            state.require_match().erase(seat)
        state.members.erase(member, seat_ids)
        self._replace_as_doer(name, ERASED_NAME, now_ms)
        state.totals.changed()
        result = self._state.result
        if result and (result.stopped_by == name or any(seat.id in seat_ids for seat in result.ranks)):
            ranks = rank([seat for seat in result.ranks if seat.id not in seat_ids])
            state.totals.count_late_wins(
                [s for s in ranks if ranks[s] == 1 < result.ranks[s] and result.scored]
            )
            self._amend(result, ranks, name, ERASED_NAME)
        self._outbox.announce_totals()
        return [*facts, PlayerErased(name, seat_ids, by, member.has_played)]

    def _replace_as_doer(self, old_name: str, name: str, now_ms: int) -> None:
        """Someone who was host for a while may have kicked players of this match, or paused it."""
        match, result = self._state.match, self._state.result
        for seat in match.players if match else result.ranks if result else ():
            if seat.kick and seat.kick.by == old_name:
                seat.kick = evolve(seat.kick, by=name)
        if match and match.pause and match.pause.by == old_name:
            match.pause = evolve(match.pause, by=name)
            self._outbox.to_all(visibility.paused(self._state, match, name, now_ms))

    def _amend(self, result: Result, ranks: dict[Seat, int], old_name: str, name: str) -> None:
        assert isinstance(self._state.phase, Lobby)
        stopped_by = name if result.stopped_by == old_name else result.stopped_by
        amended = evolve(result, ranks=ranks, stopped_by=stopped_by)
        self._state.phase = evolve(self._state.phase, result=amended)
        self._outbox.standings_to_all(amended)

    def _old_self(self, name: str) -> Member:
        """A name that a member owns comes first. Players without a key may share one."""
        wanted = name_key(name)
        listed = (
            each for each in self._state.members if each.season.matches and name_key(each.name) == wanted
        )
        member = self._state.members.with_name(name) or next(listed, None)
        if member is None or (member.bot and not member.key_hashes):
            raise Refusal("bad_player", "No person in the season's totals has that name.")
        return member
