// A round's story in words: who is awaited, who called a cell, and why you scored.

/** @import { Words } from "./language.js" */
/** @import { Call, Kicked } from "./messages.js" */
/** @import { RoomView } from "./view.js" */
import { cellName, talliesByCell } from "./cells.js";
import { signed } from "./language.js";

/** @typedef {{name: string, strategy?: string | null}} Named */

const NAMED_AWAITED = 3;
const NAMED_CALLERS = 5;

/** @param {Words} words */
export function strategyNames({ _ }) {
	return { random: _("Random"), casual: _("Casual"), expert: _("Expert") };
}

/** The server's own bots are named in the user's language. @param {Words} words @param {Named} player */
export function nameOf(words, { name, strategy: key }) {
	const strategy = new Map(Object.entries(strategyNames(words))).get(key ?? "");
	const number = / (\d+)$/.exec(name)?.[1];
	return strategy && number ? words._("{strategy} {number}", { strategy, number }) : name;
}

/** The listed players who are known not to have picked yet. @param {RoomView} view */
export function awaited(view) {
	if (view.phase !== "picking") return [];
	if (!view.pick) return view.listed.filter((player) => view.undecided?.players.includes(player.id));
	const picked = new Set([view.you.id, ...view.calls.map(([player]) => player)]);
	return view.listed.filter(
		({ id, role, connected, idle }) => role === "player" && connected && !idle && !picked.has(id),
	);
}

/**
 * What the round wants of you, or what it waits for.
 * @param {Words} words @param {RoomView} view @param {string} howToPick @returns {import("./visit.js").Line}
 */
export function prompt(words, view, howToPick) {
	const { _ } = words;
	if (view.canPick && view.undecided?.count === 1) return { text: _("Everyone is waiting for you."), tone: "gold" };
	if (view.pick && view.phase === "holding") return { text: _("All calls are in!"), tone: "gold" };
	return { text: plainPrompt(words, view, howToPick) };
}

/** @param {Words} words @param {RoomView} view @param {string} howToPick */
function plainPrompt(words, view, howToPick) {
	const { _, ngettext } = words;
	const { you, pick, undecided } = view;
	if (you.role === "waiting" && view.settings?.drop_in) return _("You play from the next round.");
	if (you.role === "waiting") return _("This match began without you. You play from the next one.");
	if (you.role !== "player") return _("You are watching.");
	if (!pick && undecided) {
		const others = undecided.count - 1;
		return ngettext("You and {count} other have yet to pick.", "You and {count} others have yet to pick.", others);
	}
	if (!pick) return howToPick;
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
	const [safe, mine] = [false, true].map((side) => {
		const count = tally[Number(side)];
		return (
			count &&
			names(
				words,
				view,
				here.filter((call) => call[3] === side),
				count,
			)
		);
	});
	const parts = [cell, mine && _("Mine: {names}", { names: mine }), safe && _("Not a mine: {names}", { names: safe })];
	return parts.filter(Boolean).join(" · ");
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
 * Why a round gave you what it did.
 * @param {Words} words @param {import("./story.js").OwnRound} own @returns {import("./visit.js").Line}
 */
export function outcomeNews(words, { cell, mine, delta, pot, others = 0 }) {
	const { _, ngettext } = words;
	if (!cell) return { text: _("You missed that round: no pick, no points.") };
	if (!pot) return unscoredNews(words, cell, delta);
	const values = { cell, points: signed(delta), pot };
	if (delta <= 0) {
		const text = mine ? _("Wrong: {cell} was safe, {points}", values) : _("Wrong: {cell} was a mine, {points}", values);
		const cost = others
			? ngettext(
					"(a third of {pot}, shared with one other)",
					"(a third of {pot}, shared with {count} others)",
					others,
					values,
				)
			: _("(a third of the pot of {pot})", values);
		return { text: `${text} ${cost}`, tone: "bad" };
	}
	if (!others) return { text: _("Right: {cell} was yours alone, {points}", values), tone: "good" };
	const text = ngettext(
		"Right: you shared {pot} with one other, {points}",
		"Right: you shared {pot} with {count} others, {points}",
		others,
		values,
	);
	return { text, tone: "good" };
}

/**
 * What became of a call whose reveal was not seen.
 * @param {Words} words @param {string} cell @param {number} delta @returns {import("./visit.js").Line}
 */
export function unscoredNews({ _ }, cell, delta) {
	if (!delta) return { text: _("Your call on {cell} did not count.", { cell }), tone: "bad" };
	const text = _("Your call on {cell} counted while you were away: {points}", { cell, points: signed(delta) });
	return { text, tone: delta > 0 ? "good" : "bad" };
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
