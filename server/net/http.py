"""A connection that began as HTTP: one request, and then its answer or an upgrade to a WebSocket."""

import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

import h11

from ..addresses import clean_address, is_loopback, is_within
from ..config import ServerConfig
from .framing import Framing, Wire
from .site import NOT_FOUND, Answer, Site, room_in
from .websocket import WebSocket, accept_handshake

_METHODS = (b"GET ", b"HEAD ", b"POST ", b"PUT ", b"DELETE ", b"OPTIONS ", b"PATCH ", b"CONNECT ", b"TRACE ")
_PLAIN_HOST = re.compile(r"[\w.:\[\]-]{1,255}", re.ASCII)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'{sockets}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_EVERY_ANSWER = (
    ("Connection", "close"),
    ("Cache-Control", "no-cache"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
)


def is_http(first_bytes: bytes) -> bool | None:
    """None means that it is too soon to tell."""
    if first_bytes.startswith(_METHODS):
        return True
    return None if any(method.startswith(first_bytes) for method in _METHODS) else False


class HttpExchange:
    """A framing. `hand_over` is given the WebSocket that takes its place, and the bytes left over."""

    def __init__(
        self,
        wire: Wire,
        site: Site,
        config: ServerConfig,
        peer: str,
        hand_over: Callable[[Framing, bytes], None],
    ) -> None:
        self._wire = wire
        self._site = site
        self._config = config
        self._peer = self._player = peer
        self._hand_over = hand_over
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=config.limits.line_bytes)
        self._bytes_read = 0
        self._request: h11.Request | None = None
        self._headers: dict[str, str] = {}

    def feed(self, data: bytes) -> None:
        self._bytes_read += len(data)
        self._http.receive_data(data)

    def drop_input(self) -> None:
        pass  # no session refers to us

    def step(self) -> bool:
        """The first reads the request. The second answers it, in the turn of whoever is behind it."""
        if self._request:
            return self._serve(self._request)
        if self._bytes_read > self._config.limits.line_bytes:
            self._answer(Answer.plain(431, f"A request is at most {self._config.limits.line_bytes:,} bytes."))
            return False
        try:
            request = self._http.next_event()
        except h11.RemoteProtocolError as error:
            self._answer(Answer.plain(error.error_status_hint, "That is no HTTP request."))
            return False
        if not isinstance(request, h11.Request):
            return False
        self._request = request
        for name, value in request.headers:
            earlier = self._headers.get(name.decode())
            self._headers[name.decode()] = ", ".join(filter(None, [earlier, value.decode("latin-1")]))
        try:
            self._player = self._players_address()
        except ValueError:  # as the proxy itself, the player would be free of limits and bans
            self._answer(Answer.plain(400, "The proxy's X-Forwarded-For is not a list of IP addresses."))
            return False
        self._wire.act_for(self._player)
        return True

    def _serve(self, request: h11.Request) -> bool:
        path, _, query = request.target.decode().partition("?")
        if request.method not in (b"GET", b"HEAD"):
            self._answer(Answer.plain(405, "Use GET.", ("Allow", "GET, HEAD")))
        elif request.method == b"GET" and self._headers.get("upgrade", "").lower() == "websocket":
            return self._upgrade(path)
        else:
            local = is_loopback(self._peer) and "x-forwarded-for" not in self._headers
            self._answer(self._site.answer(path, query, local=local), with_body=request.method == b"GET")
        return False

    def nudge(self, silent_s: float, allowed_s: float) -> float:
        return allowed_s

    def _upgrade(self, path: str) -> bool:
        room = room_in(path)
        if room is None:
            self._answer(NOT_FOUND)
            return False
        if not self._origin_is_welcome():
            self._answer(Answer.plain(403, "Pages of that site may not connect here. See --allow-origin."))
            return False
        acceptance = accept_handshake(path, self._headers.items())
        if acceptance is None:
            self._answer(
                Answer.plain(400, "That is no WebSocket handshake.", ("Sec-WebSocket-Version", "13"))
            )
            return False
        self._wire.output.add(acceptance)
        self._hand_over(WebSocket(self._wire, self._player, room), self._http.trailing_data[0])
        return True

    def _origin_is_welcome(self) -> bool:
        """Any site that a player visits could otherwise reach a server nearby. A program sends none."""
        origin = self._headers.get("origin", "").lower()
        if "origin" not in self._headers or origin in self._config.allowed_origins:
            return True
        with suppress(ValueError):
            page, host = urlsplit(origin), urlsplit(f"//{self._headers.get('host', '')}")
            usual_port = 443 if page.scheme == "https" else 80
            same_port = (page.port or usual_port) == (host.port or usual_port)
            return page.hostname is not None and page.hostname == host.hostname and same_port
        return False

    def _players_address(self) -> str:
        """Each proxy appends whom it heard from. All before the last stranger is that stranger's claim."""
        address, forwarded = self._peer, self._headers.get("x-forwarded-for")
        claims = forwarded.split(",") if forwarded else []
        while claims and is_within(address, self._config.trusted_proxies):
            address = clean_address(claims.pop())
        return address

    def _answer(self, answer: Answer, *, with_body: bool = True) -> None:
        host = self._headers.get("host", "")
        # Older browsers do not count a page's own WebSocket as 'self'.
        sockets = f" ws://{host} wss://{host}" if _PLAIN_HOST.fullmatch(host) and "[" not in host else ""
        headers = [*answer.headers, *_EVERY_ANSWER, ("Content-Length", str(len(answer.body)))]
        headers.append(("Content-Security-Policy", _POLICY.format(sockets=sockets)))
        unchanged = ("ETag", self._headers.get("if-none-match")) in answer.headers
        status = HTTPStatus(304 if unchanged else answer.status)
        self._wire.output.add(
            self._http.send(h11.Response(status_code=status, reason=status.phrase, headers=headers))
        )
        if with_body and not unchanged:
            self._wire.output.add(answer.body)
        self._wire.close()
