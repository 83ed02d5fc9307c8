// A table of totals that fills the big screen.

/** @import { Player } from "../shared/messages.js" */
import { h } from "../shared/dom.js";
import { signed } from "../shared/language.js";
import { waitingFor } from "../shared/lobby.js";
import { standing } from "./names.js";

const MOST_ROWS = 30;
const ROWS_A_COLUMN = 10;

/**
 * @param {Context} context @param {import("../shared/totals.js").Span} span
 * @param {Player[]} justPlayed Their scores stand under their totals.
 */
export function totals(context, span, justPlayed = []) {
	const { words, visit, view } = context;
	const { _ } = words;
	const table = visit.totals.table(span);
	const shown = table?.rows.slice(0, MOST_ROWS) ?? [];
	const rows = shown.map((row, index) => {
		const score = justPlayed.find(({ id }) => id === row.player)?.score ?? row.points;
		const props = { "--index": index, "--share": Math.max(row.points, 0) / Math.max(shown[0].points, 1) };
		const delta = score !== row.points && h("span.delta.muted", signed(score));
		return h("li", props, standing(words, row, row.rank, row.points, delta));
	});
	const height = Math.ceil(rows.length / Math.ceil(rows.length / ROWS_A_COLUMN)) || 1;
	const more = (table?.total ?? 0) - rows.length;
	const notes = [
		table?.total === 0 && _("Nobody has finished a match yet."),
		more > 0 && _("and {count} more", { count: more }),
		view.startsAt !== null && h("b.gold", { role: "timer" }, waitingFor(context)),
	];
	return h(
		"section.ending",
		{ key: span },
		h("h2", span === "season" ? _("The season's totals") : _("The evening's totals")),
		h("ol.totals", { "--rows": height }, rows),
		h(
			"p.notes",
			notes.map((note) => note && h("span", note)),
		),
	);
}
