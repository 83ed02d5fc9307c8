// The evening's totals and the last match's scores, as a file that a spreadsheet opens.

/** @import { Player, TotalsRow } from "./messages.js" */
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
	/** @param {Player | TotalsRow} person @param {(number | null)[]} place @param {Partial<TotalsRow>} totals */
	function line(person, place, { points, matches = 0, wins = 0 }) {
		return [asText(nameOf(words, person)), ...place, points, Number(person.bot ?? 0), matches, wins];
	}
	const absent = new Set(evening);
	const played = players.map((player) => {
		const row = evening.find((each) => each.player === player.id) ?? evening.find(({ name }) => name === player.name);
		if (row) absent.delete(row);
		return line(player, [player.rank, player.score], row ?? { points: player.total });
	});
	// The name is first, so that its quotes hold in a spreadsheet that splits lines at semicolons.
	const rows = [
		[_("Nickname"), _("Rank"), _("Score"), _("Total"), _("Bot"), _("Matches"), _("Wins")],
		...played,
		...[...absent].map((row) => line(row, [null, null], row)),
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
