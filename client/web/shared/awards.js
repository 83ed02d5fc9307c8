// A review's awards in words, for the big screen and for the results of those who won them.

import { cellAt } from "./cells.js";
import { points, signed } from "./language.js";

/**
 * An award of a kind that a later server adds is left out.
 * @param {Words} words @param {import("./messages.js").Review} review
 */
export function awardsOf({ _ }, review) {
	return (review.awards ?? []).flatMap(({ kind, player, name, value, cell, mine }) => {
		const call = { cell: cellAt(review, cell ?? 0), percent: value };
		const boldCall = mine
			? _("Called {cell} a mine, at odds of {percent}%", call)
			: _("Called {cell} safe, at odds of {percent}%", call);
		const [title, detail] =
			{
				judgement: [_("Best judgement"), _("All calls together were worth {points} points", { points: points(value) })],
				luck: [_("Luckiest"), _("{points} points from luck alone", { points: signed(value) })],
				boldest: [_("Boldest right call"), boldCall],
			}[kind] ?? [];
		return title ? [{ kind, player, name, title, detail }] : [];
	});
}
