"""What a script may ask for. Past these it would take the machine's memory, or minutes of its time."""

from collections.abc import Iterable

from minepot.protocol.client.channel import PING_INTERVAL_S
from minepot.protocol.durations import parse_exact_duration_ms

from .actor import Actor
from .steps import ScriptError, Step, flattened

MAX_SCRIPT_BYTES = 10_000_000
MAX_LINE_LENGTH = 200_000  # far more than a server takes, which `sends` must be able to show
MAX_CLIENTS = 100_000
MAX_WAIT_DAYS = 400  # well past the 90 days for which a server keeps a room
MAX_LAG_S = 60  # past the 45 s after which a server gives a client up
MAX_WAIT_WORK = 2_000_000  # each is a ping or a seat's round, which take some 30 microseconds

_BOTS_THINK_S = 1


def read_time(text: str, what: str) -> float:
    """Return the seconds of a duration that is to pass."""
    seconds = float(parse_exact_duration_ms(text) / 1000)
    if seconds > MAX_WAIT_DAYS * 86_400:
        raise ValueError(f"{what} is at most {MAX_WAIT_DAYS}d")
    return seconds


def check_clients(script: list[Step]) -> None:
    clients: set[str] = set()
    counted: set[Iterable[str]] = set()
    for step in flattened(script):
        if step.may_add_clients and step.names not in counted:
            counted.add(step.names)
            clients.update(step.names)
            if len(clients) > MAX_CLIENTS:
                raise ScriptError(f"{step.where}: a script has at most {MAX_CLIENTS:,} clients; split it")


def check_wait(step: Step, seconds: float, actors: Iterable[Actor], now: float) -> None:
    """A virtual clock skips the waiting, but not what happens meanwhile."""
    connected = [actor for actor in actors if actor.connected]
    work = len(connected) * seconds / PING_INTERVAL_S + _seat_rounds(connected, seconds, now)
    if work > MAX_WAIT_WORK:
        raise ScriptError(
            f"{step.where}: this wait would take minutes of CPU: {work:,.0f} pings and turns, where the most "
            f"is {MAX_WAIT_WORK:,}; shorten it, or disconnect some of the {len(connected):,} clients"
        )


def _seat_rounds(connected: list[Actor], seconds: float, now: float) -> float:
    view = next((actor.view for actor in connected if actor.seated), None)
    if view is None:
        return 0
    settings = view.settings
    if not 0 < settings.auto_start <= view.total:
        seconds = 0 if view.phase == "lobby" else min(seconds, view.match_ends_at - now)
    round_s = settings.round_ms / 1000
    if settings.auto_start and not any(map(_idles, connected)):
        round_s = min(round_s, settings.hold_ms / 1000 + _BOTS_THINK_S)
    return view.total * seconds / round_s


def _idles(actor: Actor) -> bool:
    """Say whether it makes each round last its full time."""
    seat = actor.view.you
    return seat is not None and seat.role != "spectator" and actor.bot is None
