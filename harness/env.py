"""This offers Minepot as a PettingZoo environment. docs/learning.md is its manual.

Each episode is one match in a `Room` of its own, so every rule is the server's. There is no network and no
clock: a step hands the room its picks, and then jumps from deadline to deadline until the reveal.
Nothing here reads the room's state. Each opponent has a view of its own seat's events, and all agents
observe the board of the first one's view, which is the same for every seat. So no secret can reach them.
"""

import operator
import time
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

try:
    import numpy as np
    from gymnasium.spaces import Box, Dict, Discrete, Space
    from numpy.typing import NDArray
    from pettingzoo import ParallelEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"minepot.harness.env needs {error.name}, from the rl extra. "
        "Install Minepot again with it, as in: pip install '.[rl]'",
        name=error.name,
    ) from None

from minepot.bots.chooser import Chooser
from minepot.bots.entries.loading import Source, find_strategy, load_strategy
from minepot.bots.failures import describe_failure, failure_details
from minepot.bots.odds import REPEATABLE_BUDGET_STEPS
from minepot.bots.strategy import Odds, Strategy
from minepot.engine.board import HIDDEN
from minepot.engine.odds.compact import odds_or_none
from minepot.protocol import events, requests
from minepot.protocol.codes import Refusal
from minepot.protocol.settings import MIN_PLAYERS, SIZES, Settings
from minepot.protocol.view import RoomView
from minepot.server.room.room import Room
from minepot.server.room.seats import Seat
from minepot.server.room.setup import Setup
from minepot.server.room.state import RoomState

from .arena import MAX_SEATS, StrategyFailed

__all__ = ["parallel_env"]

PLANES = "012345678*."

_PLANES_OF_BYTE = (np.arange(256)[:, None] == list(PLANES.encode())).astype(np.float32)

Observations = dict[str, dict[str, NDArray[Any]]]
Infos = dict[str, dict[str, Any]]


class _Opponent:
    """An entry's code cannot be pickled, so a copy loads it again, and plays on with a new instance."""

    def __init__(self, source: Source) -> None:
        self.name = source.given
        self._source = source
        self._strategy: Strategy = load_strategy(source)
        self.begin_match()

    def begin_match(self) -> None:
        self.chooser = Chooser(self._strategy)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (_Opponent, (self._source,)) if self._source.place else super().__reduce_ex__(protocol)


class MinepotEnv(ParallelEnv):  # type: ignore[misc]
    """`players` is the number of agents. Each of `opponents`, named as in `arena`, takes a further seat."""

    metadata = {"name": "minepot_v0", "render_modes": ["ansi"]}  # noqa: RUF012

    def __init__(
        self,
        players: int = 4,
        size: str = "small",
        opponents: Sequence[str] = (),
        *,
        odds: bool = False,
        render_mode: str | None = None,
    ) -> None:
        names = [opponents] if isinstance(opponents, str) else list(map(str, opponents))
        if players < 1 or not MIN_PLAYERS <= players + len(names) <= MAX_SEATS:
            raise ValueError(
                f"a match needs a player, and {MIN_PLAYERS} to {MAX_SEATS} seats with the opponents"
            )
        if size not in SIZES:
            raise ValueError(f"no size {size!r}: use {', '.join(SIZES)}")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"no render_mode {render_mode!r}: use 'ansi' or None")
        sources = {name: find_strategy(name) for name in names}
        self._rivals = [_Opponent(sources[name]) for name in names]
        self._setup = Setup(Settings()).configured(requests.Configure(size=size), allow_layout=False)
        self._shows_odds = odds
        self._rng: Random | None = None  # until a seed is given
        self._matches = 0
        self.render_mode = render_mode
        self.possible_agents = [f"player_{number}" for number in range(players)]
        self.agents: list[str] = []
        rows, cols = self._setup.settings.rows, self._setup.settings.cols
        self._action_count = 2 * rows * cols
        self.action_spaces: dict[str, Space[Any]] = {
            agent: Discrete(self._action_count) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, Space[Any]] = {
            agent: Dict(
                observation=Box(-1 if odds else 0, 1, (rows, cols, len(PLANES) + odds), np.float32),
                action_mask=Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._view = RoomView()

    def __getstate__(self) -> dict[str, Any]:
        """A copy does not inherit the seed, or a vector of copies would all play the same boards."""
        return {**vars(self), "_rng": None}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Observations, Infos]:
        """Start a match. Without a seed, the random numbers go on from the last seed, if there was one."""
        if seed is not None:
            self._rng = Random(int(seed))
        rng = self._rng or Random()
        state = RoomState("env", self._setup, last_match_number=self._matches)
        self._matches += 1
        self._room = Room(state, Random(rng.getrandbits(64)), time.time)
        self._now_ms = 0
        self._odds: dict[events.Rows, Odds | None] = {}  # of the present board only
        self.agents = self.possible_agents.copy()
        self._seats = {agent: self._join(agent) for agent in self.agents}
        self._opponents = [
            (rival, self._join(f"opponent_{number}"), Random(rng.getrandbits(64)))
            for number, rival in enumerate(self._rivals)
        ]
        for rival in self._rivals:
            rival.begin_match()
        self._view = RoomView()
        self._views = {seat: RoomView() for _, seat, _ in self._opponents}
        self._views[self._seats[self.agents[0]]] = self._view
        self._scores = {seat.name: 0 for seat in (*self._seats.values(), *self._views)}
        self._room.handle(self._seats[self.agents[0]], requests.Start(), self._now_ms)
        self._deliver()
        return self._observe(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play a round. An agent without an action, or with one that the mask forbids, misses it."""
        if not self.agents:
            raise RuntimeError("no match is running: call reset()")
        picks = {agent: self._pick_for(agent, action) for agent, action in actions.items()}
        for seat, pick in self._ask_opponents():
            self._room.handle(seat, pick, self._now_ms)
        errors = {}
        for agent, pick in picks.items():
            try:
                self._room.handle(self._seats[agent], pick, self._now_ms)
            except Refusal as refusal:
                errors[agent] = refusal.message
        points = self._finish_round()
        self._scores = {name: score + points.get(name, 0) for name, score in self._scores.items()}
        rewards = {agent: float(points.get(agent, 0)) for agent in self.agents}
        observations, infos = self._observe(), self._infos()
        for agent, error in errors.items():
            infos[agent]["error"] = error
        ending = self._view.standings and self._view.standings.reason
        if ending:
            self.agents = []
        cleared, timed_out = (dict.fromkeys(rewards, ending == reason) for reason in ("cleared", "time"))
        return observations, rewards, cleared, timed_out, infos

    def render(self) -> str | None:
        return "\n".join(self._view.board) if self.render_mode else None

    def _join(self, name: str) -> Seat:
        join = requests.Join(requests.VERSION, name=name, bot=True)
        return self._room.join(join, name, None, self._now_ms)

    def _pick_for(self, agent: str, action: Any) -> requests.Pick:
        if agent not in self._seats:
            raise ValueError(f"no agent {agent!r}: use player_0 to {self.agents[-1]}")
        try:
            cell, mine = divmod(range(self._action_count).index(operator.index(action)), 2)
        except (TypeError, ValueError):
            last = self._action_count - 1
            raise ValueError(f"{agent}'s action is {action!r}, not an integer from 0 to {last}") from None
        return self._view.pick_request(*divmod(cell, self._setup.settings.cols), bool(mine))

    def _ask_opponents(self) -> list[tuple[Seat, requests.Pick]]:
        picks = []
        for rival, seat, rng in self._opponents:
            view, chooser = self._views[seat], rival.chooser
            try:
                move = chooser.choose(view, rng, self._board_odds() if chooser.wants_odds else None)
            except (Exception, SystemExit) as error:
                message = f"{rival.name} failed in round {view.round}: {describe_failure(error)}"
                raise StrategyFailed(message, failure_details(error)) from error
            picks.append((seat, view.pick_request(*move)))
        return picks

    def _finish_round(self) -> dict[str, int]:
        """Let time pass until the reveal, and return the points of those who picked, by name."""
        last_reveal, points = self._view.last_reveal, {}
        while self._view.last_reveal is last_reveal:
            deadline_ms = self._room.deadline_ms
            assert deadline_ms is not None
            self._now_ms = max(self._now_ms, deadline_ms)
            self._room.advance(self._now_ms)
            points = self._deliver()
        return points

    def _deliver(self) -> dict[str, int]:
        """Bring the views up to date, and return any points that were scored."""
        points, views, now = {}, self._views, self._now_ms / 1000
        for event, seats, _ in self._room.take_output()[1]:
            for seat in seats:
                if seat in views:
                    views[seat].apply(event, now)
                if isinstance(event, events.Outcome):
                    points[seat.name] = event.delta
        return points

    def _board_odds(self) -> Odds | None:
        board = self._view.board
        if board not in self._odds:
            self._odds = {board: odds_or_none(board, self._view.mines, None, REPEATABLE_BUDGET_STEPS)}
        return self._odds[board]

    def _infos(self) -> Infos:
        scores = self._scores.copy()
        return {agent: {"scores": scores} for agent in self.agents}

    def _observe(self) -> Observations:
        board = self._view.board
        cells = np.frombuffer("".join(board).encode(), np.uint8)
        planes = _PLANES_OF_BYTE[cells.reshape(len(board), -1)]
        if self._shows_odds:
            known = np.array(self._board_odds(), np.float32)  # None becomes NaN
            odds = np.where(planes[..., -1], np.nan_to_num(known, nan=-1), 0)
            planes = np.dstack([planes, odds])
        mask = (cells == ord(HIDDEN)).astype(np.int8).repeat(2)
        return {agent: {"observation": planes.copy(), "action_mask": mask.copy()} for agent in self.agents}


parallel_env = MinepotEnv
