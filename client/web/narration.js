// A round's story in words: who is awaited, who called a cell, and why you scored.

/** @import { Words } from "./language.js" */
/** @import { Call, Kicked, Outcome, Picked, Reveal } from "./messages.js" */
/** @import { RoomView } from "./view.js" */
import { cellName, talliesByCell } from "./cells.js";
import { signed } from "./language.js";

/** @typedef {{name: string, bot: boolean, address?: string | null}} Named */

const NAMED_AWAITED = 3;
const NAMED_CALLERS = 5;

/** @param {Words} words */
export function strategyNames({ _ }) {
	return { random: _("Random"), casual: _("Casual"), expert: _("Expert") };
}

/** The parts of the name of one of the server's own bots, or else null. @param {Named} player */
export function houseBot(player) {
	return player.bot && !player.address ? /^(Random|Casual|Expert) (\d+)$/.exec(player.name) : null;
}

/** @param {Words} words @param {Named} player */
export function nameOf(words, player) {
	const parts = houseBot(player);
	if (!parts) return player.name;
	const strategy = new Map(Object.entries(strategyNames(words))).get(parts[1].toLowerCase());
	return words._("{strategy} {number}", { strategy, number: parts[2] });
}

/** The listed players who are known not to have picked yet. @param {RoomView} view */
export function awaited(view) {
	if (view.phase !== "picking") return [];
	if (!view.pick) return view.listed.filter((player) => view.undecided?.players.includes(player.id));
	const picked = new Set([view.you.id, ...view.calls.map(([player]) => player)]);
	return view.listed.filter(({ id, role, connected }) => role === "player" && connected && !picked.has(id));
}

/** @param {Words} words @param {RoomView} view @param {string} howToPick */
export function prompt(words, view, howToPick) {
	const { _, ngettext } = words;
	const { you, pick, undecided } = view;
	if (you.role === "waiting") return _("This match began without you. You play from the next one.");
	if (you.role !== "player") return _("You are watching.");
	if (!pick && undecided) {
		const others = undecided.count - 1;
		return ngettext("You and {count} other have yet to pick.", "You and {count} others have yet to pick.", others);
	}
	if (!pick) return howToPick;
	if (view.phase === "holding") return _("All calls are in!");
	const cell = cellName(pick.row, pick.col);
	const call = pick.mine ? _("You called {cell} a mine.", { cell }) : _("You called {cell} not a mine.", { cell });
	const names = awaited(view).map((player) => nameOf(words, player));
	if (!names.length || names.length > NAMED_AWAITED || view.total > view.listed.length) {
		return `${call} ${_("Waiting for the others…")}`;
	}
	return `${call} ${_("Waiting for {names}…", { names: names.join(_(", ")) })}`;
}

/** Who called a cell, in this round or the last. Empty if nobody did. @param {Words} words @param {RoomView} view @param {string} cell */
export function callersOf(words, view, cell) {
	const { _ } = words;
	const current = view.tallies.get(cell);
	const tally = current ?? talliesByCell(view.lastReveal?.tallies ?? []).get(cell);
	if (!tally) return "";
	const calls = current ? view.calls : (view.lastReveal?.calls ?? []);
	const here = calls.filter(([_player, row, col]) => cellName(row, col) === cell);
	const [safe, mine] = tally;
	const parts = [];
	if (mine)
		parts.push(
			_("Mine: {names}", {
				names: names(
					words,
					view,
					here.filter((call) => call[3]),
					mine,
				),
			}),
		);
	if (safe)
		parts.push(
			_("Not a mine: {names}", {
				names: names(
					words,
					view,
					here.filter((call) => !call[3]),
					safe,
				),
			}),
		);
	return `${cell} · ${parts.join(" · ")}`;
}

/** @param {Words} words @param {RoomView} view @param {Call[]} calls @param {number} count */
function names(words, view, calls, count) {
	const { _, ngettext } = words;
	const known = view.players.filter(({ id }) => calls.some(([player]) => player === id));
	const named = known.slice(0, NAMED_CALLERS).map((player) => (player === view.you ? _("You") : nameOf(words, player)));
	if (!named.length) return ngettext("{count} player", "{count} players", count);
	const text = named.join(_(", "));
	return count > named.length ? _("{names} and {count} more", { names: text, count: count - named.length }) : text;
}

/**
 * @param {Words} words @param {Outcome} outcome @param {Picked} pick @param {Reveal} reveal
 * @returns {{text: string, tone: "good" | "bad"}}
 */
export function outcomeNews({ _, ngettext }, outcome, pick, reveal) {
	const cell = cellName(pick.row, pick.col);
	const values = { cell, points: signed(outcome.delta), pot: reveal.pot };
	if (!outcome.correct) {
		const text = pick.mine
			? _("Wrong: {cell} was safe, {points}", values)
			: _("Wrong: {cell} was a mine, {points}", values);
		return { text, tone: "bad" };
	}
	const [safe, mine] = talliesByCell(reveal.tallies).get(cell) ?? [1, 1];
	const others = (pick.mine ? mine : safe) - 1;
	if (!others) return { text: _("Right: {cell} was yours alone, {points}", values), tone: "good" };
	const text = ngettext(
		"Right: you shared {pot} with one other, {points}",
		"Right: you shared {pot} with {count} others, {points}",
		others,
		values,
	);
	return { text, tone: "good" };
}

/** @param {Words} words @param {Pick<Kicked, "name" | "by" | "banned">} kicked */
export function kickNews({ _ }, { name, by: host, banned }) {
	if (!host)
		return { text: banned ? _("{name} was banned.", { name }) : _("{name} was removed from the room.", { name }) };
	return { text: banned ? _("{host} banned {name}.", { host, name }) : _("{host} removed {name}.", { host, name }) };
}

/** @param {Words} words @param {{reason: string, stopped_by?: string | null}} match */
export function ending({ _ }, { reason, stopped_by: name }) {
	if (reason === "cleared") return _("Every cell is revealed.");
	if (reason === "time") return _("Time is up.");
	return name ? _("{name} stopped the match.", { name }) : _("The match was stopped.");
}
