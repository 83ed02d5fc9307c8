// A round's story in words: who is awaited, who called a cell, and why you scored.
// It mirrors rivals.py and commentary.py in client/room, and a test holds the two to the same words.

/** @import { Place } from "./board.js" */
/** @import { Kicked } from "./messages.js" */
/** @import { OwnRound } from "./story.js" */
/** @import { RoomView } from "./view.js" */
/** @import { Line } from "./visit.js" */
import { cellName, talliesByCell } from "./cells.js";
import { grouped, signed } from "./language.js";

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

/** Nobody has a place in a match in which nobody scored. @param {{score: number}[]} ranked */
export const wasScored = (ranked) => ranked.some(({ score }) => score);

/** The ids of those whom time parted from an equal score. @param {{id: number, score: number, rank: number | null}[]} ranked */
export function decidedByTime(ranked) {
	const parted = ranked.filter((one) => ranked.some(({ score, rank }) => score === one.score && rank !== one.rank));
	return new Set(parted.map(({ id }) => id));
}

/** The listed players who are known not to have picked yet. @param {RoomView} view */
export function awaited(view) {
	if (view.phase !== "picking") return [];
	if (!view.pick) return view.listed.filter((player) => view.undecided?.players.includes(player.id));
	if (!view.tallies.size) return [];
	const picked = new Set([view.you.id, ...view.calls.map(([player]) => player)]);
	return view.listed.filter(
		({ id, role, connected, idle }) => role === "player" && connected && !idle && !picked.has(id),
	);
}

/** How many are awaited beside you. It is null if you are not, or nobody has said. @param {RoomView} view */
export function othersAwaited({ canPick, undecided, you }) {
	return canPick && undecided && !you.idle ? undecided.count - 1 : null;
}

/**
 * Says what the round wants of you, or what it waits for. A newcomer is always told how to call.
 * @param {Words} words @param {RoomView} view @param {string} howToPick @param {boolean} hasCalled @returns {Line}
 */
export function prompt(words, view, howToPick, hasCalled) {
	const { _, ngettext } = words;
	const { you, pick } = view;
	if (you.enters === "round") return { text: _("You play from the next round.") };
	if (you.role === "waiting") return { text: _("This match began without you. You play from the next one.") };
	if (you.role !== "player") return { text: _("You are watching.") };
	if (pick && view.phase === "holding") return { text: _("All calls are in!"), tone: "gold" };
	if (pick) {
		const cell = cellName(pick.row, pick.col);
		const call = pick.mine ? _("You called {cell} a mine.", { cell }) : _("You called {cell} not a mine.", { cell });
		return { text: `${call} ${waitingLine(words, view)}` };
	}
	const others = othersAwaited(view);
	if (others === 0) {
		const nudge = _("Everyone is waiting for you.");
		return { text: hasCalled ? nudge : `${nudge} ${howToPick}`, tone: "gold" };
	}
	if (!hasCalled || !others) return { text: howToPick };
	return {
		text: ngettext("You and {count} other have yet to pick.", "You and {count} others have yet to pick.", others),
	};
}

/** @param {Words} words @param {RoomView} view */
function waitingLine(words, view) {
	const { _ } = words;
	const names = awaited(view).map((player) => nameOf(words, player));
	const canName = names.length && names.length <= NAMED_AWAITED && view.total <= view.listed.length;
	return canName ? _("Waiting for {names}…", { names: names.join(_(", ")) }) : _("Waiting for the others…");
}

/**
 * Says who called a cell: in this round if it is hidden, and else in the last. It is empty if nobody did.
 * @param {Words} words @param {RoomView} view @param {Place} place @param {OwnRound} [own] Your part in the last round.
 */
export function callersOf(words, view, { row, col }, own) {
	const { _ } = words;
	const [cell, isHidden] = [cellName(row, col), view.isHidden(row, col)];
	const tally = (isHidden ? view.tallies : talliesByCell(view.lastReveal?.tallies ?? [])).get(cell);
	if (!tally) return "";
	const calls = (isHidden ? view : view.lastReveal)?.calls ?? [];
	// Your own call is not among the others if you are not listed.
	const yours = isHidden ? view.pick && { ...view.pick, cell: cellName(view.pick.row, view.pick.col) } : own;
	/** @param {boolean} mine */
	function callers(mine) {
		const ids = calls.filter((call) => call[1] === row && call[2] === col && call[3] === mine).map(([id]) => id);
		if (yours?.cell === cell && yours.mine === mine) ids.push(view.you.id);
		return { names: names(words, view, ids, tally?.[Number(mine)] ?? 0) };
	}
	const parts = [tally[0] && _("Not a mine: {names}", callers(false)), tally[1] && _("Mine: {names}", callers(true))];
	return [cell, ...parts].filter(Boolean).join(" · ");
}

/** @param {Words} words @param {RoomView} view @param {number[]} ids @param {number} count */
function names(words, view, ids, count) {
	const { _ } = words;
	const known = view.players.filter(({ id }) => ids.includes(id));
	const named = known.slice(0, NAMED_CALLERS).map((player) => (player === view.you ? _("You") : nameOf(words, player)));
	if (!named.length) return grouped(count);
	const [text, more] = [named.join(_(", ")), count - named.length];
	return more > 0 ? _("{names} and {count} more", { names: text, count: grouped(more) }) : text;
}

/**
 * Why a round gave you what it did.
 * @param {Words} words @param {OwnRound} own @returns {Line}
 */
export function outcomeNews(words, { cell, mine, delta, pot, others = 0 }) {
	const { _, ngettext } = words;
	if (!cell) return { text: _("You missed that round: no pick, no points.") };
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
 * @param {Words} words @param {string} cell @param {number} delta @returns {Line}
 */
export function unscoredNews({ _ }, cell, delta) {
	if (!delta) return { text: _("Your call on {cell} did not count.", { cell }), tone: "bad" };
	const text = _("Your call on {cell} counted while you were away: {points}", { cell, points: signed(delta) });
	return { text, tone: delta > 0 ? "good" : "bad" };
}

/** @param {Words} words @param {Pick<Kicked, "name" | "by" | "banned" | "erased">} kicked */
export function kickNews({ _ }, { name, by: host, banned, erased }) {
	if (erased) return { text: _("{host} removed a player.", { host }) };
	if (!host)
		return { text: banned ? _("{name} was banned.", { name }) : _("{name} was removed from the room.", { name }) };
	return { text: banned ? _("{host} banned {name}.", { host, name }) : _("{host} removed {name}.", { host, name }) };
}

/** @param {Words} words @param {{reason: string, stopped_by?: string | null, cause?: string | null}} match */
export function ending({ _ }, { reason, stopped_by: name, cause }) {
	if (reason === "cleared") return _("Every cell is revealed.");
	if (reason === "time") return _("Time is up.");
	if (reason !== "stopped") return _("The match has ended.");
	if (name) return _("{name} stopped the match.", { name });
	const causes = new Map([
		["newcomer", _("The players had left, so the match was stopped for a newcomer.")],
		["drain", _("The match was stopped because the server is shutting down.")],
		["empty", _("The match was stopped because everyone had left.")],
		["interrupted", _("The match was stopped because the server was down for too long.")],
		["closed", _("The match was stopped because the room was closed.")],
	]);
	return causes.get(cause ?? "") ?? _("The match was stopped.");
}
