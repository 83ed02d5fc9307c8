"""The grammar of what befalls the server, and of what its operator orders.

`server` and `operator` are no keywords: a client may have either name. The server's verbs are no client's.
The operator shares some with a host, and those are the client's in a script that has one called `operator`.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress

import orjson

from minepot.protocol import requests
from minepot.protocol.codes import Refusal
from minepot.protocol.names import clean_nickname
from minepot.server.ops.admin.messages import Instruction
from minepot.server.ops.values import parse_ban_target

from . import steps
from .client_grammar import VERBS
from .limits import read_time
from .steps import Step
from .words import Words, shown, unknown

_VERBS_OF = {
    "server": ("restarts", "crashes"),
    "operator": ("kicks", "appoints", "bans", "unbans", "says", "unlocks", "drains"),
}


def read_server_action(words: Words, clients: Collection[str]) -> steps.ServerAction | None:
    """Return None, having taken nothing, if this is a client's step."""
    subject, verb = words.peek(), words.peek(1)
    if subject not in _VERBS_OF:
        for owner, verbs in _VERBS_OF.items():
            if verb in verbs and verb not in VERBS:
                raise ValueError(f"only the {owner} {verb}; write: {owner} {verb}")
        return None
    own_verbs, is_a_client = _VERBS_OF[subject], words.text.split()[0] in clients
    if verb in VERBS and (is_a_client or verb not in own_verbs or words.ends_with("fails", "not_joined")):
        return None
    if verb and verb not in own_verbs:
        raise unknown(verb, (*own_verbs, *VERBS))
    words.take(subject)
    match verb := words.keyword(own_verbs):
        case "restarts" | "crashes":
            return steps.Restart(crashes=verb == "crashes", downtime_s=_downtime(words))
        case "kicks" | "appoints":
            return steps.Order(Instruction("kick" if verb == "kicks" else "host"), words.rest_as_names())
        case "bans" | "unbans":
            return steps.Order(Instruction("ban" if verb == "bans" else "unban", address=_ip_range(words)))
        case "says":
            return steps.Order(Instruction("say", text=words.rest_as_text("what to say")))
        case _:
            return steps.Order(Instruction("unlock" if verb == "unlocks" else "drain"))


def names_given(step: Step) -> Iterable[str]:
    """Return the names by which later steps can mean a client, because of this one."""
    if step.may_add_clients:
        yield from (name for name in step.names if name.lower() in _VERBS_OF)
    match step.action:
        case steps.Send(requests.Rename(name=str(name))) | steps.Join(nickname=str(name)):
            yield _cleaned(name)
        case steps.AboutPlayers(request=requests.Rename(name=str(name))):
            yield _cleaned(name)
        case steps.Join() if isinstance(step.names, tuple):
            yield _cleaned(step.names[0])
        case steps.Send(bytes(line)):
            with suppress(ValueError, TypeError, KeyError):
                yield _cleaned(str(orjson.loads(line)["name"]))


def _cleaned(name: str) -> str:
    try:
        return clean_nickname(name)
    except Refusal:
        return name


def _downtime(words: Words) -> float:
    if not words.skip("with"):
        return 0
    words.keyword(["downtime"])
    return read_time(words.rest_as_duration(), "a downtime")


def _ip_range(words: Words) -> str:
    word = words.take("an address, such as 10.0.0.7")
    try:
        return parse_ban_target(word)
    except ValueError:
        raise ValueError(
            f"{shown(word)} is not an IP address; write one like 10.0.0.7 or 10.0.0.0/24"
        ) from None
