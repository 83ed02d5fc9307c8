"""The page and the window tell the same story of the same events, across broken connections too."""

import json
from collections import defaultdict
from itertools import pairwise, product
from types import SimpleNamespace

import pytest

from minepot.client import language
from minepot.client.room import commentary, rivals
from minepot.client.room.session import RoomSession, Ticket
from minepot.client.wording import displayable
from minepot.engine import cell_name
from minepot.protocol import Address, Online, RoomView, decode_event
from tests.client.web.recorded import SEEDS, in_javascript, simulated_streams

# These answer what the simulated client asked, or end its connection.
NOT_NEWS = {"pong", "error", "bye", "review", "odds", "rooms"}
# The rest of a reveal follows at once, so neither client draws anything in between.
HALFWAY = {"reveal", "outcome", "match"}


def decoded(event):
    return decode_event(json.dumps(event).encode())


def stays_in(streams):
    """Joins the connections of each seat, with each cut off where the next begins."""
    by_token = defaultdict(list)
    for stream in streams:
        by_token[stream[0][1]["token"]].append(stream)
    for connections in by_token.values():
        steps = []
        for this, following in pairwise([*connections, None]):
            heard = [(at, event) for at, event in this if not following or at <= following[0][0]]
            steps += steps_of([each for each in heard if each[1]["type"] not in NOT_NEWS])
        yield steps


def steps_of(connection):
    """Returns pairs of a step and whether to compare after it. A step is an event, or the player's call."""
    view, steps, has_arrived = RoomView(), [], False
    for _at, event in connection:
        has_arrived |= event["type"] == "ready"
        if has_arrived and event["type"] == "picked":
            steps.append((event | {"type": "call"}, True))
        halfway = event["type"] in HALFWAY or (bool(steps) and steps[-1][0]["type"] in HALFWAY)
        steps.append((event, has_arrived and (not halfway or event["type"] in ("round", "standings"))))
        view.apply(decoded(event), 0)
    if has_arrived and view.can_pick:  # a call that is lost with the connection
        for row, col in [cell for cell in cells_of(view) if view.is_hidden(*cell)][:1]:
            steps.append(({"type": "call", "row": row, "col": col, "mine": True}, False))
    return steps


def cells_of(view):
    return product(range(len(view.board)), range(len(view.board[0])))


def in_python(steps):
    network = SimpleNamespace(attempt=lambda *_: None)
    session = RoomSession(network, Ticket(Address("127.0.0.1", 1)), None, lambda _: None)
    session.send, session.status = lambda request: None, Online()
    for step, is_compared in steps:
        if step["type"] == "call":
            session.pick(step["row"], step["col"], step["mine"])
        else:
            session._apply(decoded(step), 0)
        yield account(session, step) if is_compared else None


def account(session, step):
    view, story = session.view, session.story
    always = {
        "canPick": session.can_pick,
        "rounds": [commentary.outcome(own).text for own in story.rounds],
        "kick": commentary.kick(decoded(step), displayable(step["name"]))
        if step["type"] == "kicked"
        else None,
    }
    if view.phase == "lobby":
        if not (standings := view.standings):
            return always
        records = map(story.record_of, standings.players)
        return always | {
            "ending": [commentary.verdict(standings), commentary.ending(standings)],
            "records": [record and [record.right, record.wrong] for record in records],
            "unseenPoints": standings.you and story.unseen_points(standings.you),
        }
    awaited = rivals.awaited(view)
    callers = {
        cell: commentary.who_called(rivals.callers(cell, view, story), view) for cell in cells_of(view)
    }
    return always | {
        "prompt": commentary.prompt(view, has_called=session.has_called).text,
        "sending": name_of(session.sending),
        "lostCall": name_of(session.lost_call),
        "ranks": {str(id): rank for id, rank in rivals.live_ranks(view, session.leaders).items()},
        "awaited": sorted(player.id for player in awaited.named) if awaited else [],
        "callers": [
            " · ".join([cell_name(*cell), *text.split("\n")]) for cell, text in callers.items() if text
        ],
    }


def name_of(call):
    return call and cell_name(call.row, call.col)


def without_emoji(account):
    """The window cannot draw them."""
    return json.loads(displayable(json.dumps(account, ensure_ascii=False)))


@pytest.fixture
def crowded_stream(world):
    """What a player hears who is not among the listed ones."""
    ann = world.join("Ann")
    for _ in range(101):
        ann.do("add_bot")
    zed = world.join("Zed")
    arrived = len(zed.inbox)
    ann.do("configure", size="large")
    ann.do("start")
    for _ in range(2):
        row, col = next(cell for cell in cells_of(zed.view) if zed.view.is_hidden(*cell))
        zed.do("pick", match=zed.view.match, round=zed.view.round, row=row, col=col, mine=True)
        world.wait(20.5)
        zed.do("list_players", order="rank", offset=0, limit=20)
    ann.do("stop")
    return [(int(index >= arrived), event) for index, event in enumerate(zed.inbox)]


def test_the_page_and_the_window_agree_after_every_step(crowded_stream):
    language.speak("en")
    stays = [stay for seed in SEEDS for stay in stays_in(simulated_streams(seed))]
    stays += stays_in([crowded_stream])
    told = set()
    for steps, accounts in zip(stays, in_javascript("retell.js", stays), strict=True):
        for index, (page, window) in enumerate(zip(accounts, in_python(steps), strict=True)):
            assert without_emoji(page) == window, str([step for step, _ in steps[: index + 1]][-8:])
            told |= {topic for topic, what in (page or {}).items() if what}
    assert told >= {
        "rounds",
        "ending",
        "records",
        "sending",
        "lostCall",
        "ranks",
        "awaited",
        "callers",
        "kick",
    }
