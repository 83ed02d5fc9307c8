"""The grammar of what a client does."""

from ipaddress import ip_address

from attrs import evolve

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
    "lifts": ("bans", steps.Send(requests.SetAccess(lift_bans=True))),
    "comes": ("back", steps.Send(requests.Back())),
    "asks": ("odds", steps.AskOdds()),
}
VERBS = (
    *(
        "joins",
        "spectates",
        "presents",
        "renames",
        "adds",
        "picks",
        "sends",
        "kicks",
        "bans",
        "checks",
        "sets",
    ),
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


def _join(words: Words, join: steps.Join) -> steps.Join:
    while True:
        if not (join.spectator or join.bot) and words.skip("as"):
            words.keyword(["bot"])
            join = evolve(join, bot=True)
        elif join.source is None and words.skip("from"):
            join = evolve(join, source=_ip_address(words.take("an address, such as 10.0.0.7")))
        elif not words.skip("with"):
            return join
        elif words.keyword(["password", "grace"] if join.password is None else ["grace"]) == "grace":
            join = evolve(join, grace=True)
        else:
            join = evolve(join, password=words.name("a password"))


def _ip_address(word: str) -> str:
    try:
        return str(ip_address(word))
    except ValueError:
        raise ValueError(f"{shown(word)} is not an IP address; write one like 10.0.0.7") from None
