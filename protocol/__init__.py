"""The line protocol: messages, their codec, a client's view of a room, and its connection."""

from minepot.protocol import events, requests
from minepot.protocol.address import Address
from minepot.protocol.client import Client
from minepot.protocol.codec import DecodeError, decode_event, decode_request, encode
from minepot.protocol.room_list import fetch_rooms
from minepot.protocol.runtime import get_reactor
from minepot.protocol.settings import Settings
from minepot.protocol.status import Closed, ConnectionFailed, Online, Resuming
from minepot.protocol.view import RoomView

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
