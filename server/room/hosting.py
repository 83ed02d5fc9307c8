"""What a room's host may ask, and what the operator may do over their head. Each returns its facts."""

from typing import Any, assert_never

from attrs import define, evolve

from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal

from . import visibility
from .authority import require_full_host, require_host
from .facts import AccessChanged, Configured, Fact, StandingConfigChanged, TotalsReset, Who
from .moderation import Moderation
from .outbox import Outbox
from .play import Play
from .seating import Seating
from .seats import Seat
from .setup import Setup
from .state import RoomState, StandingRoomConfig

# A room that a member opens is one of people on phones, who wander off and like a winner.
FRIENDLY_SETTINGS: dict[str, Any] = {"idle_rounds": 2, "tiebreak": True}

_FullHostRequest = requests.SetAccess | requests.Appoint | requests.Merge | requests.ResetTotals


@define
class Hosting:
    _state: RoomState
    _outbox: Outbox
    _play: Play
    _seating: Seating
    _moderation: Moderation

    def handle(self, host: Seat, request: requests.HostRequest, now_ms: int) -> list[Fact]:
        require_host(self._state, host)
        match request:
            case requests.Configure():
                self._state.require_lobby()
                setup = self._state.setup.configured(request, allow_layout=self._state.rules.allow_layout)
                self._state.chosen |= {
                    name for name in FRIENDLY_SETTINGS if getattr(request, name) is not None
                }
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
            case requests.Kick():
                return self._moderation.kick(host, request, now_ms)
            case requests.CheckBan():
                self._moderation.check_ban(host, request.player)
                return []
            case _:
                return self._handle_for_full_host(host, request, now_ms)

    def _handle_for_full_host(self, host: Seat, request: _FullHostRequest, now_ms: int) -> list[Fact]:
        require_full_host(self._state, host)
        match request:
            case requests.SetAccess():
                return self.set_access(request, Who.of(host))
            case requests.Appoint():
                return self._moderation.appoint(host, self._seating.find(request.player), now_ms)
            case requests.Merge():
                return self._moderation.merge(host, request, now_ms)
            case requests.ResetTotals():
                self._state.require_lobby()
                self._seating.reset_totals(request.span, now_ms)
                return [TotalsReset(request.span, Who.of(host))]
            case _:
                assert_never(request)

    def befriend(self, now_ms: int) -> list[Fact]:
        """Give the room those of the friendlier settings that neither the operator nor a host has decided."""
        state = self._state
        if state.match or state.chosen >= FRIENDLY_SETTINGS.keys():
            return []
        old, decided = state.setup.settings, state.chosen | state.rules.operators_settings
        changes = {
            name: value
            for name, value in FRIENDLY_SETTINGS.items()
            if not (name in decided or getattr(old, name))
        }
        state.chosen |= FRIENDLY_SETTINGS.keys()
        setup = evolve(state.setup, settings=evolve(old, **changes))
        return self._set_up(setup, None, now_ms) if changes else []

    def lift_ban(self, group: str) -> list[Fact]:
        self._state.banned.remove(group)
        return self._announce_access(None, 1)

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
            old = self._forget_the_hosts(old, now_ms)
        if state.match:
            config = evolve(config, settings=old.settings, bots=old.bots)
        is_new = state.standing is None and not (state.seats or state.creator or state.members)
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
            state.chosen.clear()
            facts += self._set_up(Setup(config.settings), None, now_ms)
        if state.members.owners:
            facts += self.befriend(now_ms)
        if config.bots != old.bots:
            for bot in [seat for seat in state.seats.house_bots if seat.origin is None or not config.hosted]:
                facts += self._seating.leave(bot, now_ms)
            for strategy in config.bots:
                facts += self._seating.add_bot(strategy, None, now_ms)
        return facts

    def _forget_the_hosts(self, old: StandingRoomConfig, now_ms: int) -> StandingRoomConfig:
        """Nobody will be left to undo what they did. Returns the room as they left it."""
        state = self._state
        state.banned.clear()
        state.sponsor = None
        for owner in list(state.members.owners):
            self._seating.set_owner(owner, False, now_ms)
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
        rules = self._state.rules
        strategy = rules.default_strategy if request.strategy is None else request.strategy
        if strategy not in rules.strategies:
            raise Refusal("bad_strategy", f"This server's strategies are: {', '.join(rules.strategies)}.")
        return strategy

    def set_access(self, request: requests.SetAccess, by: Who | None) -> list[Fact]:
        if request.closed is not None:
            self._state.closed = request.closed
        if request.password is not None:
            self._state.password_hash = request.password or None  # `Admission.vet` has hashed it
        lifted = len(self._state.banned) if request.lift_bans else 0
        if lifted:
            self._state.banned.clear()
        return self._announce_access(by, lifted)

    def _announce_access(self, by: Who | None, lifted_bans: int = 0) -> list[Fact]:
        access = visibility.access(self._state)
        self._outbox.to_all(access)
        return [AccessChanged(access.closed, access.locked, by, lifted_bans)]
