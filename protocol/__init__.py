"""The line protocol: messages, their codec, a client's view of a room, and its connection."""

from importlib import import_module
from typing import TYPE_CHECKING

from minepot.runtime.reactors import get_reactor

from . import events, requests
from .address import Address
from .codec import DecodeError, decode_event, decode_request, encode
from .settings import Settings
from .view import RoomView

# These bring in Twisted, which would double the memory of each worker that only writes a review.
if TYPE_CHECKING:
    from .client.client import Client
    from .client.room_list import fetch_rooms
    from .client.status import Closed, ConnectionFailed, Online, Resuming
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"Client": "client", "fetch_rooms": "room_list"}.get(name, "status")
        return getattr(import_module(f".client.{module}", __name__), name)


__all__ = [
    "Address",
    "Client",
    "Closed",
    "ConnectionFailed",
    "DecodeError",
    "Online",
    "Resuming",
    "RoomView",
    "Settings",
    "decode_event",
    "decode_request",
    "encode",
    "events",
    "fetch_rooms",
    "get_reactor",
    "requests",
]
