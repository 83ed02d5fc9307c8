"""HTTP as the server's ports speak it: one request of bounded size, one answer, and then the end."""

import gzip
import hashlib
import re
from contextlib import suppress
from http import HTTPStatus
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import h11
from attrs import evolve, frozen

_METHODS = (b"GET ", b"HEAD ", b"POST ", b"PUT ", b"DELETE ", b"OPTIONS ", b"PATCH ", b"CONNECT ", b"TRACE ")
_PLAIN_HOST = re.compile(r"[\w.:-]{1,255}", re.ASCII)
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.0]*[1-9]))", re.IGNORECASE)  # q=0 means no
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'{sockets}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_EVERY_ANSWER = (
    ("Connection", "close"),
    ("Cache-Control", "no-cache"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
)
# These are stated, because `mimetypes` on Windows can call a script plain text.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


def is_http(first_bytes: bytes) -> bool | None:
    """Say whether a connection begins as HTTP, or return None if it is too soon to tell."""
    if first_bytes.startswith(_METHODS):
        return True
    return None if any(method.startswith(first_bytes) for method in _METHODS) else False


@frozen
class Answer:
    status: int
    body: bytes
    headers: tuple[tuple[str, str], ...]
    tag: str | None = None  # its ETag
    gzipped: "Answer | None" = None

    @classmethod
    def plain(cls, status: int, text: str, *headers: tuple[str, str]) -> "Answer":
        return cls(status, f"{text}\n".encode(), (("Content-Type", "text/plain; charset=utf-8"), *headers))

    @classmethod
    def file(cls, name: str, body: bytes) -> "Answer":
        tag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
        return cls(200, body, (("Content-Type", _TYPES[PurePosixPath(name).suffix]),), tag)

    @classmethod
    def compressed_file(cls, name: str, body: bytes) -> "Answer":
        """Compressing takes milliseconds, so this is for files that are answered many times."""
        plain = cls.file(name, body)
        headers = (*plain.headers, ("Vary", "Accept-Encoding"))
        packed = cls.file(name, gzip.compress(body, mtime=0))
        packed = evolve(packed, headers=(*headers, ("Content-Encoding", "gzip")))
        return evolve(plain, headers=headers, gzipped=packed)


@frozen
class HttpRequest:
    method: str
    path: str
    query: str
    headers: dict[str, str]  # by names in lower case


class HttpChannel:
    """This reads one request and writes its answer, without any I/O. It never reads a request's body."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes_read = 0
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=most_bytes)
        self.request: HttpRequest | None = None

    @property
    def unread(self) -> bytes:
        return self._http.trailing_data[0]

    def feed(self, data: bytes) -> None:
        self._bytes_read += len(data)
        self._http.receive_data(data)

    def read(self) -> Answer | None:
        """Set `request` if a whole GET or HEAD has come. For anything else, return the refusal."""
        if self._bytes_read > self._most_bytes:
            return Answer.plain(431, f"A request is at most {self._most_bytes:,} bytes.")
        try:
            event = self._http.next_event()
        except h11.RemoteProtocolError as error:
            return Answer.plain(error.error_status_hint, "That is no HTTP request.")
        if isinstance(event, h11.Request):
            if event.method not in (b"GET", b"HEAD"):
                return Answer.plain(405, "Use GET.", ("Allow", "GET, HEAD"))
            self.request = _as_request(event)
        return None

    def write(self, answer: Answer) -> tuple[bytes, bytes]:
        """Return the answer's head and body. They stay apart, so that a file is not copied for each asker."""
        asked = self.request.headers if self.request else {}
        if answer.gzipped and _ACCEPTS_GZIP.search(asked.get("accept-encoding", "")):
            answer = answer.gzipped
        host = asked.get("host", "")
        # Older browsers do not count a page's own WebSocket as 'self'.
        sockets = f" ws://{host} wss://{host}" if _PLAIN_HOST.fullmatch(host) else ""
        headers = [*answer.headers, *_EVERY_ANSWER, ("Content-Length", str(len(answer.body)))]
        headers.append(("Content-Security-Policy", _POLICY.format(sockets=sockets)))
        status = HTTPStatus(answer.status)
        if answer.tag:
            headers.append(("ETag", answer.tag))
            held = asked.get("if-none-match", "")  # a list, whose tags a proxy may have marked as weak
            if answer.tag in held or held == "*":
                status = HTTPStatus.NOT_MODIFIED
        head = self._http.send(h11.Response(status_code=status, reason=status.phrase, headers=headers))
        head_only = status == HTTPStatus.NOT_MODIFIED or (self.request and self.request.method == "HEAD")
        return head, b"" if head_only else answer.body


def _as_request(event: h11.Request) -> HttpRequest:
    headers: dict[str, str] = {}
    for name, value in event.headers:
        earlier = headers.get(name.decode())
        headers[name.decode()] = ", ".join(filter(None, [earlier, value.decode("latin-1")]))
    path, _, query = event.target.decode().partition("?")
    if path.lower().startswith(("http://", "https://")):  # the absolute form, whose host replaces the header
        with suppress(ValueError):
            target = urlsplit(path)
            headers["host"], path = target.netloc, target.path or "/"
    return HttpRequest(event.method.decode(), path, query, headers)
