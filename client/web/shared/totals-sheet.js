// Both tables of totals, and what the host does with them.

/** @import { TotalsRow } from "./messages.js" */
/** @import { Span } from "./totals.js" */
import { button, choice, pageTurner, rankBadge, who } from "./controls.js";
import { h } from "./dom.js";
import { playerTools, resetSheet } from "./host-sheets.js";
import { icon } from "./icons.js";
import { points } from "./language.js";
import { nameOf } from "./narration.js";
import { saveScoresButton } from "./scores-csv.js";

/** @typedef {(context: Context, span: Span) => Child} Option What stands under the choice of table. */

/** @param {Context} context @param {Option} [option] */
export function totalsButton({ words: { _ }, visit, open }, option) {
	function show() {
		visit.totals.refresh();
		open(totalsSheet(option));
	}
	return button(_("Totals"), show, { key: "totals", icon: "trophy" });
}

/** @param {Option} [option] @returns {SheetMaker} */
function totalsSheet(option) {
	let span = /** @type {Span} */ ("evening");
	const pager = { offset: 0, turnTo: (/** @type {number} */ offset) => (pager.offset = offset) };
	/** @param {string} chosen */
	function choose(chosen) {
		span = /** @type {Span} */ (chosen);
		pager.turnTo(0);
	}
	return (context) => {
		const { words, visit, view, open } = context;
		const { _ } = words;
		const spans = { evening: _("Evening"), season: _("Season") };
		const table = visit.totals.table(span, pager.offset);
		const rows = table?.rows.map((each) => row(context, each));
		const mayReset = visit.inCharge && !view.isStandIn && button(_("Reset Totals"), () => open(resetSheet(span)));
		const body = [
			choice(_("Totals"), spans, span, choose),
			option?.(context, span),
			table?.total === 0 && h("p.muted", _("Nobody has finished a match yet.")),
			h("ol.people", { key: span, tabindex: 0, "aria-label": spans[span] }, rows),
			table && pageTurner(words, pager, table.total),
			view.isHost && h("div.buttons", span === "evening" && saveScoresButton(context), mayReset),
		];
		return { title: _("Totals"), body };
	};
}

/** @param {Context} context @param {TotalsRow} totals */
function row(context, totals) {
	const { words, view } = context;
	const { ngettext } = words;
	const { rank, player: id, matches, wins } = totals;
	const name = nameOf(words, totals);
	const record = [ngettext("{count} match", "{count} matches", matches), ngettext("{count} win", "{count} wins", wins)];
	// Whoever is here has their tools in the player list.
	const hasGone = id && !view.players.some((player) => player.id === id);
	return h(
		"li",
		{ key: id ?? name, "aria-current": id === view.you.id || null },
		rankBadge(rank),
		who([h("bdi", name), totals.bot && icon("robot")], record.join(" · ")),
		h("div.score", h("b", points(totals.points))),
		hasGone && playerTools(context, { id, name, strategy: totals.strategy, gone: true }),
	);
}
