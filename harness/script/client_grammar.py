"""The grammar of what a client does."""

from ipaddress import ip_address
from typing import cast, get_args

from attrs import evolve

from minepot.protocol import requests

from . import steps
from .limits import MAX_LAG_S, read_time
from .words import Words, shown

_SOMEONE = 0  # stands in for a player's id
_JOIN_OPTIONS = ("as", "from", "with", "named", "if")

_PLAIN_VERBS: dict[str, steps.ClientAction] = {
    "starts": steps.Send(requests.Start()),
    "stops": steps.Send(requests.Stop()),
    "leaves": steps.Send(requests.Leave()),
    "disconnects": steps.Disconnect(),
    "reconnects": steps.Reconnect(),
    "pauses": steps.Send(requests.Pause(paused=True)),
    "unpauses": steps.Send(requests.Pause(paused=False)),
    "freezes": steps.Network(frozen=True),
    "thaws": steps.Network(frozen=False),
}
_TWO_WORD_VERBS: dict[str, tuple[str, steps.ClientAction]] = {
    "closes": ("room", steps.Send(requests.SetAccess(closed=True))),
    "opens": ("room", steps.Send(requests.SetAccess(closed=False))),
    "removes": ("password", steps.Send(requests.SetAccess(password=""))),
    "lifts": ("bans", steps.Send(requests.SetAccess(lift_bans=True))),
    "comes": ("back", steps.Send(requests.Back())),
    "asks": ("odds", steps.Send(requests.GetOdds())),
}
VERBS = (
    *("joins", "spectates", "presents", "renames", "picks", "sends", "lags"),
    *("adds", "kicks", "bans", "erases", "checks", "sets", "names", "appoints", "merges", "resets"),
    *_PLAIN_VERBS,
    *_TWO_WORD_VERBS,
)


def read_client_action(words: Words) -> steps.ClientAction:
    match verb := words.keyword(VERBS):
        case "joins" | "spectates" | "presents":
            return _join(words, steps.Join(spectator=verb != "joins", presenter=verb == "presents"))
        case "renames":
            return steps.Send(requests.Rename(words.rest_as_name()))
        case "adds":
            words.keyword(["bot"])
            return steps.Send(requests.AddBot(words.name().lower() if words else None))
        case "kicks" | "bans" | "erases" | "checks" | "names" | "appoints" | "merges":
            return _about_players(verb, words)
        case "resets":
            span = cast(requests.Span, words.keyword(get_args(requests.Span)))
            words.skip("totals")
            return steps.Send(requests.ResetTotals(span))
        case "lags":
            if (lag_s := read_time(words.rest_as_duration(), "a lag")) > MAX_LAG_S:
                raise ValueError(f"a lag is at most {MAX_LAG_S}s; for longer, write freezes")
            return steps.Network(lag_s=lag_s)
        case "sets":
            words.keyword(["password"])
            return steps.Send(requests.SetAccess(password=words.name("a password")))
        case "picks":
            return steps.Pick(*words.cell(), mine=words.keyword(["mine", "safe"]) == "mine")
        case "sends":
            return steps.Send(words.rest_as_typed("the line to send").encode() + b"\n")
        case _ if verb in _TWO_WORD_VERBS:
            second_word, action = _TWO_WORD_VERBS[verb]
            words.keyword([second_word])
            return action
        case _:
            return _PLAIN_VERBS[verb]


def _about_players(verb: str, words: Words) -> steps.AboutPlayers:
    match verb:
        case "checks":
            words.keyword(["ban"])
            return steps.AboutPlayers(requests.CheckBan(_SOMEONE), words.rest_as_names())
        case "appoints":
            return steps.AboutPlayers(requests.Appoint(_SOMEONE), words.rest_as_names())
        case "names":
            names = words.names()
            return steps.AboutPlayers(requests.Rename(words.rest_as_name("the new name"), _SOMEONE), names)
        case "merges":
            names = words.names()
            words.keyword(["into"])
            return steps.AboutPlayers(requests.Merge(_SOMEONE, words.rest_as_name()), names)
        case _:
            erases = verb == "erases"
            bans = verb == "bans" or (erases and words.skip("and") and bool(words.keyword(["bans"])))
            kick = requests.Kick(_SOMEONE, ban=bans or None, erase=erases or None)
            return steps.AboutPlayers(kick, words.rest_as_names())


def _join(words: Words, join: steps.Join) -> steps.Join:
    while True:
        if not (join.spectator or join.bot) and words.skip("as"):
            words.keyword(["bot"])
            join = evolve(join, bot=True)
        elif join.source is None and words.skip("from"):
            join = evolve(join, source=_ip_address(words.take("an address, such as 10.0.0.7")))
        elif join.nickname is None and words.skip("named"):
            join = evolve(join, nickname=words.name("a nickname"))
        elif words.skip("if"):
            words.keyword(["free"])
            join = evolve(join, if_free=True)
        elif words.skip("with"):
            join = _join_with(words, join)
        else:
            return join


def _join_with(words: Words, join: steps.Join) -> steps.Join:
    match words.keyword([*(["password"] if join.password is None else []), "grace", "key", "host"]):
        case "password":
            return evolve(join, password=words.name("a password"))
        case "grace":
            return evolve(join, grace=True)
        case "host":
            words.keyword(["key"])
            return evolve(join, with_host_key=True)
        case _ if words.skip("of"):
            return evolve(join, has_key=True, key_of=words.name())
        case _ if words and words.peek() not in _JOIN_OPTIONS:
            return evolve(join, has_key=True, key=words.name())
        case _:
            return evolve(join, has_key=True)


def _ip_address(word: str) -> str:
    try:
        return str(ip_address(word))
    except ValueError:
        raise ValueError(f"{shown(word)} is not an IP address; write one like 10.0.0.7") from None
