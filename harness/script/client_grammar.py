"""The grammar of what a client does."""

from ipaddress import ip_address

from minepot.protocol import requests

from . import steps
from .words import Words, shown

_PLAIN_VERBS: dict[str, steps.ClientAction] = {
    "starts": steps.Send(requests.Start()),
    "stops": steps.Send(requests.Stop()),
    "leaves": steps.Send(requests.Leave()),
    "disconnects": steps.Disconnect(),
    "reconnects": steps.Reconnect(),
}
_TWO_WORD_VERBS: dict[str, tuple[str, steps.ClientAction]] = {
    "closes": ("room", steps.Send(requests.SetAccess(closed=True))),
    "opens": ("room", steps.Send(requests.SetAccess(closed=False))),
    "removes": ("password", steps.Send(requests.SetAccess(password=""))),
    "asks": ("odds", steps.AskOdds()),
}
VERBS = (
    *("joins", "spectates", "renames", "adds", "picks", "sends", "kicks", "bans", "checks", "sets"),
    *_PLAIN_VERBS,
    *_TWO_WORD_VERBS,
)


def read_client_action(words: Words) -> steps.ClientAction:
    match verb := words.keyword(VERBS):
        case "joins" | "spectates":
            return _join(words, spectator=verb == "spectates")
        case "renames":
            return steps.Send(requests.Rename(words.rest_as_name()))
        case "adds":
            words.keyword(["bot"])
            return steps.Send(requests.AddBot(words.name().lower() if words else None))
        case "kicks" | "bans":
            return steps.Kick(words.rest_as_names(), ban=verb == "bans")
        case "checks":
            words.keyword(["ban"])
            return steps.CheckBan(words.rest_as_names())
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


def _join(words: Words, spectator: bool) -> steps.Join:
    bot, source, password = False, None, None
    while True:
        if not spectator and not bot and words.skip("as"):
            words.keyword(["bot"])
            bot = True
        elif source is None and words.skip("from"):
            source = _ip_address(words.take("an address, such as 10.0.0.7"))
        elif password is None and words.skip("with"):
            words.keyword(["password"])
            password = words.name("a password")
        else:
            return steps.Join(bot, spectator, source, password)


def _ip_address(word: str) -> str:
    try:
        return str(ip_address(word))
    except ValueError:
        raise ValueError(f"{shown(word)} is not an IP address; write one like 10.0.0.7") from None
