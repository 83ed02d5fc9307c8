"""Why a request is refused, and why a connection is ended."""

from typing import Literal

ErrorCode = Literal[
    "bad_message",
    "bad_version",
    "bad_room",
    "bad_password",
    "bad_token",
    "bad_key",
    "bad_host_key",
    "seat_in_use",
    "bad_name",
    "bad_settings",
    "bad_strategy",
    "bad_player",
    "not_joined",
    "already_joined",
    "not_host",
    "not_owner",
    "match_running",
    "no_match",
    "too_few_players",
    "not_playing",
    "stale_round",
    "already_picked",
    "bad_cell",
    "server_full",
    "banned",
    "room_closed",
    "draining",
    "no_odds",
    "no_review",
]

ByeCode = Literal[
    "left",
    "kicked",
    "replaced",
    "timeout",
    "too_long",
    "too_fast",
    "too_slow",
    "server_full",
    "shutdown",
    "closed",
    "banned",
]

# Why the server itself stopped a match.
StopCause = Literal["newcomer", "drain", "empty", "interrupted", "closed"]

Detail = Literal["no_new_rooms", "no_room", "by_host", "by_operator"]

RESUMABLE_BYES: frozenset[ByeCode] = frozenset({"timeout", "too_slow", "shutdown"})


class Refusal(Exception):
    """A request that is not allowed. It is raised before anything has changed."""

    def __init__(
        self, code: ErrorCode, message: str, detail: Detail | None = None, until: int | None = None
    ) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message
        self.detail = detail
        self.until = until
