"""What a room's host may ask, and what the operator may do over their head. Each returns its facts."""

from collections.abc import Collection
from typing import assert_never

from attrs import evolve, frozen

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal

from ..addresses import address_group
from ..credentials import hash_password
from . import visibility
from .facts import AccessChanged, Configured, Fact, HostAppointed, StandingConfigChanged, Who
from .outbox import Outbox
from .play import Play
from .seating import Seating
from .seats import Seat
from .setup import Setup
from .state import RoomState, StandingRoomConfig

BANS_PER_ROOM = 1_000


@frozen
class HouseRules:
    """What the server lets any host choose from."""

    strategies: Collection[str]
    default_strategy: str
    allow_layout: bool


class Hosting:
    def __init__(
        self, state: RoomState, outbox: Outbox, play: Play, seating: Seating, rules: HouseRules
    ) -> None:
        self._state = state
        self._outbox = outbox
        self._play = play
        self._seating = seating
        self._rules = rules

    def handle(self, host: Seat, request: requests.HostRequest, now_ms: int) -> list[Fact]:
        self._state.require_host(host)
        match request:
            case requests.Configure():
                self._play.require_lobby()
                setup = self._state.setup.configured(request, allow_layout=self._rules.allow_layout)
                return self._sponsored_by(host, self._set_up(setup, Who.of(host), now_ms))
            case requests.Start():
                return self._sponsored_by(host, self._play.start(now_ms, by_host=True))
            case requests.AddBot():
                bot = self._seating.add_bot(self._strategy(request), host.address, now_ms)
                return self._sponsored_by(host, bot)
            case requests.Stop():
                return self._play.stop(Who.of(host), now_ms)
            case requests.Pause(paused=True):
                return self._play.begin_pause(Who.of(host), now_ms)
            case requests.Pause():
                return self._play.end_pause(Who.of(host), now_ms)
            case requests.Appoint() | requests.Merge() | requests.ResetTotals():
                raise Refusal("bad_message", "This room has no members.")
            case requests.Kick():
                return self._kick(host, request, now_ms)
            case requests.CheckBan():
                seat = self._seating.find(request.player)
                others = self._seating.neighbours(seat)
                self._outbox.to_seat(host, events.BanReach(seat.id, len(others), host in others))
                return []
            case requests.SetAccess():
                return self._set_access(request, Who.of(host))
            case _:
                assert_never(request)

    def appoint(self, seat: Seat, now_ms: int) -> list[Fact]:
        if not seat.can_host:
            raise Refusal("bad_player", f"{seat.name} is a spectator or the server's bot, and cannot host.")
        self._state.seats.appoint(seat)
        self._outbox.seat_changed(None, now_ms)
        return [HostAppointed(Who.of(seat))]

    def reopen(self) -> list[Fact]:
        """Open a closed room that no host is left to open. Its password stays."""
        self._state.closed = False
        return self._announce_access(None)

    def apply_standing_config(self, config: StandingRoomConfig, now_ms: int) -> list[Fact]:
        """Apply what differs from the last configuration, so that a host's own choices outlive a reload.

        Settings and bots can change only between matches: call this again when one has ended.
        """
        state, facts = self._state, list[Fact]()
        old = state.standing or StandingRoomConfig(state.setup.settings, password_hash=state.password_hash)
        loses_its_host = old.hosted and not config.hosted
        reopen = loses_its_host and (state.closed or bool(state.banned))
        if loses_its_host:
            old = self._forget_the_hosts(old)
        if state.match:
            config = evolve(config, settings=old.settings, bots=old.bots)
        is_new = state.standing is None and not (state.seats or state.creator)
        if config != state.standing and not is_new:
            facts.append(StandingConfigChanged(config.hosted))
        state.standing = config
        if config.password_hash != old.password_hash or reopen:
            state.password_hash = config.password_hash
            state.closed = state.closed and not reopen
            facts += self._announce_access(None)
        if config.hosted != old.hosted:
            state.seats.set_hosted(config.hosted)
            self._outbox.seat_changed(None, now_ms)
        if config.settings != old.settings:
            facts += self._set_up(Setup(config.settings), None, now_ms)
        if config.bots != old.bots:
            for bot in [seat for seat in state.seats.house_bots if seat.owner is None or not config.hosted]:
                facts += self._seating.leave(bot, now_ms)
            for strategy in config.bots:
                facts += self._seating.add_bot(strategy, None, now_ms)
        return facts

    def _forget_the_hosts(self, old: StandingRoomConfig) -> StandingRoomConfig:
        """Nobody will be left to undo what they did. Returns the room as they left it."""
        state = self._state
        state.banned.clear()
        state.sponsor = None
        bots = tuple(
            [seat.strategy for seat in state.seats.house_bots if seat.strategy and not seat.departed]
        )
        return StandingRoomConfig(state.setup.settings, bots, state.password_hash, old.hosted)

    def _sponsored_by(self, host: Seat, facts: list[Fact]) -> list[Fact]:
        self._state.sponsor = host.address
        return facts

    def _set_up(self, setup: Setup, by: Who | None, now_ms: int) -> list[Fact]:
        self._state.setup = setup
        self._outbox.to_all(events.NewSettings(setup.settings))
        facts: list[Fact] = [Configured(setup.settings, by)]
        if not setup.settings.idle_rounds:
            facts += self._play.forget_idleness(now_ms)
        return facts

    def _strategy(self, request: requests.AddBot) -> str:
        strategy = self._rules.default_strategy if request.strategy is None else request.strategy
        if strategy not in self._rules.strategies:
            raise Refusal(
                "bad_strategy", f"This server's strategies are: {', '.join(self._rules.strategies)}."
            )
        return strategy

    def _kick(self, host: Seat, request: requests.Kick, now_ms: int) -> list[Fact]:
        seat = self._seating.find(request.player)
        if seat is host:
            raise Refusal("bad_player", "You cannot kick yourself. Leave instead.")
        address = seat.address if request.ban else None
        if address:
            if len(self._state.banned) >= BANS_PER_ROOM:
                raise Refusal(
                    "server_full", f"A room bans at most {BANS_PER_ROOM:,} addresses. Lift some, or close it."
                )
            self._state.banned.add(address_group(address))
        verb = "banned" if address else "removed"
        bye = events.Bye("kicked", f"The host {verb} you from the room.")
        facts = self._seating.kick(seat, Who.of(host), bye, now_ms, banned=bool(address))
        if address:
            self._outbox.to_all(visibility.access(self._state))
        return facts

    def _set_access(self, request: requests.SetAccess, by: Who) -> list[Fact]:
        if request.closed is not None:
            self._state.closed = request.closed
        if request.password is not None:
            self._state.password_hash = hash_password(request.password) if request.password else None
        lifted = len(self._state.banned) if request.lift_bans else 0
        if lifted:
            self._state.banned.clear()
        return self._announce_access(by, lifted)

    def _announce_access(self, by: Who | None, lifted_bans: int = 0) -> list[Fact]:
        access = visibility.access(self._state)
        self._outbox.to_all(access)
        return [AccessChanged(access.closed, access.locked, by, lifted_bans)]
