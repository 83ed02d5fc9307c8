// The last match's scores, as a file that a spreadsheet opens.

/** @import { Context } from "./context.js" */
/** @import { Player, ServerEvent } from "./messages.js" */
import { button } from "./controls.js";
import { element } from "./dom.js";
import { nameOf } from "./narration.js";

const LARGEST_PAGE = 500;
const FORMULA = /^[=+\-@＝＋－＠]/;
const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel does not read the file as UTF-8.

/** @param {Context} context */
export function saveScoresButton(context) {
	return button(context.words._("Save Scores"), () => saveScores(context), { disabled: !context.visit.online });
}

/** @param {Context} context */
async function saveScores({ words, visit, view }) {
	const { _ } = words;
	const players = /** @type {Player[]} */ ([]);
	let page;
	do {
		page = await rankedPage(visit, players.length);
		players.push(...page.players);
	} while (page.players.length && players.length < page.total);
	// The name is first, so that its quotes hold in a spreadsheet that splits lines at semicolons.
	const rows = [
		[_("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot")],
		...players.map((player) => [asText(nameOf(words, player)), player.rank, player.score, player.total, +player.bot]),
	];
	const lines = rows.map((row) => `${row.join(",")}\r\n`);
	const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
	const date = new Date().toLocaleDateString("sv"); // Swedish writes the year, the month and then the day.
	element("a", { href, download: `minepot-${view.room}-${date}.csv` }).click();
}

/** A spreadsheet would run a name such as `=1+1`, even in quotes. @param {string} name */
function asText(name) {
	return `"${FORMULA.test(name) ? "'" : ""}${name.replaceAll('"', '""')}"`;
}

/** @param {Context["visit"]} visit @param {number} offset @returns {Promise<import("./messages.js").Players>} */
function rankedPage(visit, offset) {
	return new Promise((resolve) => {
		visit.listeners.add(function hear(/** @type {ServerEvent} */ event) {
			if (event.type !== "players" || event.order !== "rank" || event.offset !== offset) return;
			visit.listeners.delete(hear);
			resolve(event);
		});
		visit.send({ type: "list_players", order: "rank", offset, limit: LARGEST_PAGE });
	});
}
