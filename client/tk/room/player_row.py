"""One row of the player list."""

from collections.abc import Callable
from typing import NamedTuple

from minepot.engine import cell_name
from minepot.protocol.events import Call, Player

from ..language import _
from ..look import icons
from ..look.icons import Icon
from ..look.palette import GREEN, RED, WHITE, Palette
from ..widgets.row_list import Row
from ..wording import name_of, points, signed, total_if_it_differs

UPPER, LOWER = -9, 10  # a row's two lines


class Entry(NamedTuple):
    player: Player
    you: bool
    host: bool
    call: Call | None
    awaited: bool
    rank: int | None
    delta: int | None  # from the last round
    in_lobby: bool
    plays_next_round: bool  # if they are waiting
    can_kick: bool


def draw_player(row: Row, entry: Entry, button: tuple[Icon, Callable[[], object]] | None) -> None:
    player, look = entry.player, row.look
    px, palette, right = look.px, look.palette, row.width - look.px(8)
    if entry.you:
        row.shade(palette.raised)
    _draw_badge(row, entry)
    ink = palette.text if player.connected else palette.muted
    taken = row.text(right, points(player.score), look.strong, ink, dy=UPPER, anchor="e")
    if entry.delta is not None:
        colour = palette.good if entry.delta > 0 else palette.bad
        taken = max(taken, px(18)) + px(8)
        taken += row.text(right - taken, signed(entry.delta), look.strong, colour, dy=UPPER, anchor="e")
    name_width = row.text(px(46), name_of(player), look.strong, ink, dy=UPPER, until=right - taken - px(30))
    if button:
        row.button(px(60) + name_width, *button, UPPER)
    x, until = px(46), right
    if total := total_if_it_differs(player):
        until -= row.text(right, total, look.small, palette.muted, dy=LOWER, anchor="e") + px(4)
    for text, colour in _details(entry, palette):
        if x < until - px(24):
            x += row.text(x, text, look.small, colour, dy=LOWER, until=until) + px(7)


def _draw_badge(row: Row, entry: Entry) -> None:
    """Their call if we may see it, or else what they are. A full dot is online, a ring offline."""
    px, palette = row.look.px, row.look.palette
    if entry.call is None:
        row.icon(px(23), icons.dot, palette.line, 32)
        row.icon(px(23), icons.robot if entry.player.bot else icons.person, palette.muted)
    else:
        *_cell, mine = entry.call
        row.icon(px(23), icons.dot, RED if mine else GREEN, 32)
        row.icon(px(23), icons.mine if mine else icons.tick, WHITE, 20)
    if entry.rank == 1:
        row.icon(px(12), icons.crown, palette.accent, 17, dy=-15)
    row.icon(px(35), icons.dot, palette.raised if entry.you else palette.surface, 13, dy=11)
    status = (icons.dot, palette.good) if entry.player.connected else (icons.ring, palette.bad)
    row.icon(px(35), *status, 9, dy=11)


def _details(entry: Entry, palette: Palette) -> list[tuple[str, str]]:
    """Each with its colour. The least needed come last, as they may not fit."""
    player, call = entry.player, entry.call
    waits_for = _("Waiting for next round") if entry.plays_next_round else _("Waiting for next game")
    details = [
        (entry.rank is not None, _("#{rank}").format(rank=entry.rank), palette.text),
        (call is not None, cell_name(call[1], call[2]) if call else "", palette.text),
        (entry.awaited, _("Choosing…"), palette.accent),
        (not player.connected, _("Offline"), palette.bad),
        (player.idle, _("Idle"), palette.muted),
        (entry.host, _("Host"), palette.accent),
        (player.bot, _("Bot"), palette.muted),
        (player.role == "waiting", waits_for, palette.accent),
        (player.role not in ("player", "waiting"), _("Watching"), palette.accent),
        (entry.in_lobby and player.address is not None, player.address or "", palette.muted),
    ]
    return [(text, colour) for applies, text, colour in details if applies]
