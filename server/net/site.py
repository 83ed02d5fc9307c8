"""What the game's port answers over HTTP: the page, its files, the list of rooms, and invitations."""

import io
from collections.abc import Callable, Mapping
from urllib.parse import parse_qs

import orjson

from minepot.protocol.codes import Refusal
from minepot.protocol.names import MAIN_ROOM, clean_room_name
from minepot.protocol.requests import ListRooms

from ..sessions.admission import Admission
from .http import Answer, HttpRequest

LONGEST_LINK = 300

NOT_FOUND = Answer.plain(
    404, "Nothing is here. A room's link ends in its name: 1 to 32 of a-z, 0-9, _ and -."
)


class Site:
    """`files` are the page's, by name. `links` gives this machine's links, and `host_name` is `--host`."""

    def __init__(
        self, files: Mapping[str, bytes], links: Callable[[], list[str]] = list, host_name: str = ""
    ) -> None:
        self.host_name = host_name.lower()
        self._files = {name: Answer.compressed_file(name, body) for name, body in files.items()}
        self._links = links

    def answer(self, request: HttpRequest, admission: Admission, *, local: bool) -> Answer:
        """`local` says that the asker is on this machine, and so may know its other addresses."""
        path, query = request.path, request.query
        if path == "/assets/invite.json":
            invitation = {"links": self._links() if local else [], "public": admission.config.now.public_url}
            return Answer.file(path, orjson.dumps(invitation))
        if path == "/assets/rooms.json":
            try:
                return Answer.file(path, admission.list_rooms(ListRooms(), None))
            except Refusal as refusal:
                return Answer.plain(403, refusal.message)
        if path == "/assets/qr.svg":
            return _qr_code(parse_qs(query).get("link", [""])[0])
        if path.startswith("/assets/") and path != "/assets/":  # a room may be called assets
            return self._files.get(path.removeprefix("/assets/"), NOT_FOUND)
        room = room_in(path)
        if room is None:
            return NOT_FOUND
        if path != "/" and path.endswith("/"):  # the page's own links are relative
            return Answer.plain(308, "Moved.", ("Location", f"../{room}?{query}" if query else f"../{room}"))
        is_screen = "screen" in parse_qs(query.lower(), keep_blank_values=True)
        return self._files.get("screen.html" if is_screen else "index.html", NOT_FOUND)


def room_in(path: str) -> str | None:
    if not path.startswith("/"):  # HAProxy would read no room from it
        return None
    try:
        return clean_room_name(path.removeprefix("/").removesuffix("/") or MAIN_ROOM)
    except Refusal:
        return None


def _qr_code(link: str) -> Answer:
    import segno  # most servers never draw one

    if not (0 < len(link) <= LONGEST_LINK and link.isascii()):
        return Answer.plain(400, f"Give ?link= with up to {LONGEST_LINK} ASCII characters.")
    picture = io.BytesIO()
    # Finding the best mask is most of the work, and any mask scans.
    segno.make_qr(link, mask=0).save(picture, kind="svg", omitsize=True, light="white")
    return Answer.file("qr.svg", picture.getvalue())
