// What a review shows beside its board.

/** @import { Child } from "./dom.js" */
/** @import { Words } from "./language.js" */
/** @import { Call, Player, Review, Viewer } from "./review-types.js" */
import { cellName } from "./cells.js";
import { figure } from "./controls.js";
import { h } from "./dom.js";
import { points, signed } from "./language.js";
import { ending, kickNews, nameOf } from "./narration.js";

const CHARTED = 8;

/** @param {Review} review @param {number} cell */
export function cellAt({ board: [{ length }] }, cell) {
	return cellName(Math.floor(cell / length), cell % length);
}

/** @param {Words} words @param {Viewer} viewer */
export function chart({ _ }, { review: { rounds }, players, followed, step }) {
	const charted = [...players.slice(0, CHARTED).filter((player) => player !== followed), followed];
	const lines = charted.map(({ calls }) => {
		const won = new Map(calls.map((call) => [call[0], call[3]]));
		let score = 0;
		return [0, ...rounds.map(({ round }) => (score += won.get(round) ?? 0))];
	});
	const [low, high] = [Math.min(...lines.flat()), Math.max(...lines.flat(), 1)];
	const blunders = new Set(followed.calls.map((call) => call[5] && call[0]));
	const own = lines[lines.length - 1];
	const svg = h(
		"svg",
		{ viewBox: `0 ${-high} ${rounds.length || 1} ${high - low}`, preserveAspectRatio: "none" },
		h("path.muted", { d: `M0 0H${rounds.length}M${step} ${-high}V${-low}` }),
		lines.map((line, index) =>
			h("path", { class: ink(charted[index], players, followed), d: `M${line.map((y, x) => [x, -y]).join(" ")}` }),
		),
		h("path.dots.bad", { d: rounds.map(({ round }, x) => (blunders.has(round) ? `M${x} ${-own[x]}h0` : "")).join("") }),
		h("path.dots", { d: rounds.map(({ leaders }, x) => (leaders ? `M${x} ${-high}h0` : "")).join("") }),
	);
	return h("div.chart", { role: "img", "aria-label": _("Score") }, svg, h("small", {}, high));
}

/** @param {Words} words @param {Viewer} viewer */
export function roundNews(words, viewer) {
	const { _ } = words;
	const { review, step, players, followed, selected } = viewer;
	const round = review.rounds[step];
	const names = new Map(players.map((player) => [player.id, nameOf(words, player)]));
	const [since, until] = [review.rounds[step - 1]?.round ?? 0, round?.round ?? Infinity];
	const incidents = review.incidents.filter((each) => each.round > since && each.round <= until);
	const news = incidents.map(({ player, kind, by }) => {
		const name = names.get(player) ?? "";
		if (kind === "disconnected") return _("{name} was disconnected.", { name });
		if (kind === "returned") return _("{name} came back.", { name });
		if (kind === "departed") return _("{name} was no longer in the room.", { name });
		return kickNews(words, { name, by, banned: kind === "banned" }).text;
	});
	if (!round) return [notes(ending(words, review), ...news), leaderboard(words, viewer)];
	const leaders = round.leaders?.map((id) => names.get(id)).join(_(", "));
	if (round.leaders) news.push(_("New in the lead: {names}", { names: leaders || "…" }));
	if (round.best_chance < 0) news.push(_("The odds ran out of time."));
	else if (round.usual < 0) news.push(_("This match is too big to show more odds."));
	const rows = [...new Set([followed, ...players])].flatMap((player) =>
		player.calls
			.filter((call) => call[0] === until)
			.map((call) => {
				const current = cellAt(review, call[1]) === selected;
				return callRow(words, review, call, label(words, player, viewer), current, () => viewer.follow(player));
			}),
	);
	const best = `${_("Pot")} ${round.pot} · ${_("Best chance")} ${percent(round.best_chance)}`;
	return [h("small", {}, best), notes(...news), rows];
}

/** @param {Words} words @param {Viewer} viewer */
export function story(words, viewer) {
	const { _ } = words;
	const { review, followed } = viewer;
	const rows = followed.calls.map((call) => {
		const step = review.rounds.findIndex(({ round }) => round === call[0]);
		const title = _("Round {round}", { round: call[0] });
		return callRow(words, review, call, title, step === viewer.step, () => viewer.goTo(step));
	});
	const figures = [
		figure(_("Score"), points(followed.score)),
		figure(_("Luck"), luck(followed)),
		figure(_("Blunders"), followed.blunders),
	];
	return [h("div.figures", {}, figures), limits(words, review), rows];
}

/** @param {Words} words @param {Viewer} viewer */
export function leaderboard(words, viewer) {
	const { _ } = words;
	const rows = viewer.players.map((player) => {
		const detail = `${_("Luck")} ${luck(player)} · ${_("Blunders")} ${player.blunders}`;
		const title = [`${player.rank}. `, label(words, player, viewer)];
		const score = h("b", {}, points(player.score));
		return row(title, detail, score, player === viewer.followed, () => viewer.follow(player));
	});
	return [rows, limits(words, viewer.review)];
}

/** @param {Words} words @param {Review} review */
function limits({ _ }, { rounds, players, total, total_rounds, rounds_without_odds: count }) {
	const cut = players.length < total || rounds.length < total_rounds;
	const shown = { players: `${players.length}/${total}`, rounds: `${rounds.length}/${total_rounds}` };
	return [
		h("small", {}, _("Luck is the score less what the calls were worth on average.")),
		count > 0 && h("small", {}, _("Rounds left out of it, as their odds ran out of time: {count}.", { count })),
		cut && h("small", {}, _("Shown: {players} players, {rounds} rounds.", shown)),
	];
}

/**
 * @param {Words} words @param {Review} review @param {Call} call @param {Child} title
 * @param {boolean} current @param {() => void} onclick
 */
function callRow({ _ }, review, [number, at, mine, won, chance, blunder], title, current, onclick) {
	const cell = cellAt(review, at);
	const missed = cellAt(review, review.rounds.find(({ round }) => round === number)?.missed ?? 0);
	const verdict = [null, _("Blunder: provably wrong"), _("Blunder: {cell} was sure", { cell: missed })][blunder];
	const call = mine ? _("{cell}: mine", { cell }) : _("{cell}: not a mine", { cell });
	const detail = [`${call} · ${percent(chance)} `, verdict && h("span.bad", {}, verdict)];
	return row(title, detail, h(won > 0 ? "b.good" : "b.bad", {}, signed(won)), current, onclick);
}

/** @param {Child} title @param {Child} detail @param {Child} score @param {boolean} current @param {() => void} onclick */
function row(title, detail, score, current, onclick) {
	const who = h("span.who", {}, h("b", {}, title), " ", h("small", {}, detail));
	return h("button", { "aria-current": current, onclick }, who, score);
}

/** @param {Words} words @param {Player} player @param {Viewer} viewer */
function label(words, player, { players, followed }) {
	return [h("i", { class: ink(player, players, followed) }), h("bdi", {}, nameOf(words, player))];
}

/** Its line's colour in the chart. @param {Player} player @param {Player[]} players @param {Player} followed */
function ink(player, players, followed) {
	return player === followed ? "followed" : `n${players.indexOf(player) + 1}`;
}

/** @param {string[]} texts */
function notes(...texts) {
	return texts.map((text) => h("p.gold", {}, text));
}

/** @param {Player} player */
function luck(player) {
	return signed(Math.round(player.luck * 10) / 10);
}

/** @param {number} chance */
function percent(chance) {
	return chance < 0 ? "?" : `${chance}%`;
}
