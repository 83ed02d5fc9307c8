"""A connection that began as HTTP: who is behind its request, and the answer or the WebSocket that they get.

Two headers decide how a request is treated. `X-Forwarded-For` names the player, if a trusted proxy sent it.
`Origin` names the site whose page opens a WebSocket: only the server's own page and the sites that the
operator allows may do so, or any site that a player visits could reach a server nearby.

A site can still point its own name at this machine (DNS rebinding), and then passes for the server's page.
So does an honest page behind a tunnel, and neither is refused. But a page on loopback under a name that the
operator never gave counts as `UNKNOWN_PAGE`, an address with a stranger's limits.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from ..addresses import Forwarded, clean_address, is_loopback, is_on_a_lan, is_within
from ..sessions.admission import Admission
from .framing import Framing, Wire
from .http import Answer, HttpChannel, HttpRequest
from .rare_warnings import RareWarnings
from .site import NOT_FOUND, Site, room_in
from .websocket import WebSocket, accept_handshake

UNKNOWN_PAGE = "0.0.0.0"

# Any of these shows that a proxy passed the request on, even if it does not say for whom.
_PROXY_HEADERS = {"x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "forwarded", "via"}

# Some gateways write a player as `192.0.2.1:4711` or `[2001:db8::1]:4711`.
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


class HttpExchange(Framing):
    """It gives `hand_over` the WebSocket that takes its place, and the bytes left over."""

    def __init__(
        self,
        wire: Wire,
        site: Site,
        admission: Admission,
        warnings: RareWarnings,
        peer: str,
        hand_over: Callable[[Framing, bytes], None],
    ) -> None:
        self._wire = wire
        self._site = site
        self._admission = admission
        self._config = admission.config.now
        self._warnings = warnings
        self._peer = self._player = peer
        self._hand_over = hand_over
        self._http = HttpChannel(self._config.limits.line_bytes)

    def feed(self, data: bytes) -> None:
        self._http.feed(data)

    def drop_input(self) -> None:
        pass  # no session refers to us

    def step(self) -> bool:
        """The first step reads the request. The second answers it, in the turn of whoever is behind it."""
        if self._http.request:
            return self._serve(self._http.request)
        if refusal := self._http.read():
            return self._answer(refusal)
        return self._find_player(self._http.request) if self._http.request else False

    def _find_player(self, request: HttpRequest) -> bool:
        try:
            self._player = self._forwarded_address(request.headers.get("x-forwarded-for"))
        except ValueError:  # as the proxy itself, the player would be free of limits and bans
            return self._answer(
                Answer.plain(400, "The proxy's X-Forwarded-For is not a list of IP addresses.")
            )
        if not _PROXY_HEADERS.isdisjoint(request.headers):
            self._player = Forwarded(self._player)
        host = request.headers.get("host", "")
        page = request.headers.get("origin") if _is_upgrade(request) else f"//{host}"
        if is_loopback(self._player) and page and not self._has_known_name(page):
            self._player = UNKNOWN_PAGE
        self._wire.act_for(self._player)
        return True

    def _forwarded_address(self, forwarded: str | None) -> str:
        """Each proxy appends whom it heard from. All before the last stranger is that stranger's claim."""
        address, claims = self._peer, forwarded.split(",") if forwarded else []
        if claims and is_on_a_lan(address) and not is_within(address, self._config.trusted_proxies):
            advice = f"start the server with --trusted-proxy {address} if that is your proxy or tunnel"
            self._warnings.warn_once("proxy", f"all players behind {address} count as one: {advice}")
        while claims and is_within(address, self._config.trusted_proxies):
            claim = claims.pop().strip()
            with_port = _WITH_PORT.fullmatch(claim)
            address = clean_address(with_port[1] or with_port[2] or "" if with_port else claim)
        return address

    def _has_known_name(self, page: str) -> bool:
        name = _origin(page)[1]
        with suppress(ValueError):
            return bool(clean_address(name))  # nobody can point an IP address elsewhere
        given = [_origin(url)[1] for url in self._given_sites()]
        return name in ("", "localhost", self._site.host_name, *given) or name.endswith(".localhost")

    def _given_sites(self) -> list[str]:
        return [*self._config.allowed_origins, *filter(None, [self._config.public_url])]

    def _serve(self, request: HttpRequest) -> bool:
        if _is_upgrade(request):
            return self._upgrade(request)
        local = is_loopback(self._player) and not isinstance(self._player, Forwarded)
        return self._answer(self._site.answer(request, self._admission, local=local))

    def _upgrade(self, request: HttpRequest) -> bool:
        room = room_in(request.path)
        if room is None:
            return self._answer(NOT_FOUND)
        origin, host = request.headers.get("origin"), request.headers.get("host", "")
        if origin is not None and not self._is_welcome(origin, host):  # a program sends no origin
            self._warnings.warn_once(
                "origin",
                f"refused a page whose Origin {origin!a:.100} is not its Host {host!a:.100}: if the page is "
                "yours, give its link as --public-url, or have the proxy pass on Host with its port",
            )
            return self._answer(
                Answer.plain(403, "Pages of that site may not connect here. See --allow-origin.")
            )
        acceptance = accept_handshake(request.path, request.headers.items())
        if acceptance is None:
            return self._answer(
                Answer.plain(400, "That is no WebSocket handshake.", ("Sec-WebSocket-Version", "13"))
            )
        self._wire.output.add(acceptance)
        self._hand_over(WebSocket(self._wire, self._player, room), self._http.unread)
        return True

    def _is_welcome(self, origin: str, host: str) -> bool:
        scheme, name, _ = page = _origin(origin)
        welcome = map(_origin, [f"{scheme}://{host}", *self._given_sites()])
        return origin.lower() in self._config.allowed_origins or (bool(name) and page in welcome)

    def _answer(self, answer: Answer) -> bool:
        """Send the answer and close. Like a last `step`, it returns False."""
        self._wire.output.add(*self._http.write(answer))
        self._wire.close()
        return False


def _is_upgrade(request: HttpRequest) -> bool:
    return request.method == "GET" and request.headers.get("upgrade", "").lower() == "websocket"


def _origin(url: str) -> tuple[str, str, int]:
    """Return a URL's scheme, host name and port. The name is empty if it has none, or cannot be read."""
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return "", "", 0
