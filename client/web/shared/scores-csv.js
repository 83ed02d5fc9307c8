// The evening's totals and the last match's scores, as a file that a spreadsheet opens.

/** @import { Context } from "./context.js" */
import { button } from "./controls.js";
import { element } from "./dom.js";
import { nameOf } from "./narration.js";
import { allRanked, allTotals } from "./totals.js";

const FORMULA = /^[=+\-@＝＋－＠]/;
const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel does not read the file as UTF-8.

/** @param {Context} context */
export function saveScoresButton(context) {
	return button(context.words._("Save Scores"), () => saveScores(context), { disabled: !context.visit.online });
}

/** @param {Context} context */
async function saveScores({ words, visit, view }) {
	const { _ } = words;
	const [players, evening] = await Promise.all([allRanked(visit), allTotals(visit, "evening")]);
	const absent = new Set(evening);
	const played = players.map((player) => {
		const row = evening.find((each) => each.player === player.id) ?? evening.find(({ name }) => name === player.name);
		if (row) absent.delete(row);
		const { points = player.total, matches = 0, wins = 0 } = row ?? {};
		return [asText(nameOf(words, player)), player.rank, player.score, points, +player.bot, matches, wins];
	});
	// The name is first, so that its quotes hold in a spreadsheet that splits lines at semicolons.
	const rows = [
		[_("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot"), _("Matches"), _("Wins")],
		...played,
		...[...absent].map((row) => [
			asText(nameOf(words, row)),
			"",
			"",
			row.points,
			Number(row.bot ?? 0),
			row.matches,
			row.wins,
		]),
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
