"""The line protocol: messages, their codec, a client's view of a room, and its connection."""

from minepot.runtime.reactors import get_reactor

from . import events, requests
from .address import Address
from .client import Client
from .codec import DecodeError, decode_event, decode_request, encode
from .room_list import fetch_rooms
from .settings import Settings
from .status import Closed, ConnectionFailed, Online, Resuming
from .view import RoomView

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
