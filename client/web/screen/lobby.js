// The big screen between matches: who is here, what they are waiting for, and the rules.

/** @import { Player } from "../shared/messages.js" */
import { h } from "../shared/dom.js";
import { crowdingAdvice, waitingFor } from "../shared/lobby.js";
import { oneLineName } from "./names.js";

const MOST_NAMES = 100;
/** Up to so many names are shown in so many columns, at such a size in rem. */
const LAYOUTS = [
	[12, 2, 3],
	[30, 3, 2],
	[39, 3, 1.5],
	[56, 4, 1.5],
	[Infinity, 5, 1.1],
];
const TINTS = 7; // They are the colours of the board's digits.

/** @param {Context} context @param {Player[]} players @param {number} count There may be more than are known. */
export function lobby(context, players, count) {
	const { words, view } = context;
	const { _, ngettext } = words;
	const shown = players.slice(0, count > MOST_NAMES ? MOST_NAMES - 1 : MOST_NAMES);
	const [, columns, size] = LAYOUTS.find(([most]) => count <= most) ?? [];
	const names = shown.map((player) => {
		const props = { key: player.id, "data-away": !player.connected || player.idle };
		return h("li", { ...props, "--tint": `var(--n${(player.id % TINTS) + 1})` }, oneLineName(words, player));
	});
	const more = count - shown.length;
	const present = ngettext("{count} player", "{count} players", count);
	const advice = (view.isHost && crowdingAdvice(context, count)) || h("p.muted", waitingFor(context));
	return h(
		"section.gathering",
		view.startsAt === null ? [h("h2", present), advice] : h("h2.gold", { role: "timer" }, waitingFor(context)),
		h(
			"ul.names",
			{ "--columns": columns, "--size": `${size}rem` },
			names,
			more > 0 && h("li", _("and {count} more", { count: more })),
		),
		h(
			"div.primer",
			h("p", _("A number counts the mines around it.")),
			h("p", _("Each round, call one cell: mine or not.")),
			h("p", _("Right calls on a cell share the pot. A wrong call costs points.")),
		),
	);
}
