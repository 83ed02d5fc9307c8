// These are the lists beside a review's board: one round's calls, one player's rounds, and the leaderboard.

import { awardsOf } from "../shared/awards.js";
/** @import { Review, ReviewedCall as Call, ReviewedPlayer as Player, ReviewedRound as Round } from "../shared/messages.js" */
/** @import { Viewer } from "./chart.js" */
import { cellAt } from "../shared/cells.js";
import { button, figure } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { isolated, points, signed } from "../shared/language.js";
import { decidedByTime, ending, kickNews, nameOf } from "../shared/narration.js";
import { lineClass } from "./chart.js";

const POOR_BY_PERCENT = 10; // As in engine/review.

/** @param {Player} player @param {Round} round */
export function callIn({ calls }, { round }) {
	return calls.find((call) => call[0] === round);
}

/** Returns the round's better call, if this call was poor or none was made. @param {Call | undefined} call @param {Round} round */
export function betterThan(call, { better }) {
	return better && (!call || call[5] || better[2] - call[4] >= POOR_BY_PERCENT) ? better : null;
}

/** @param {Words} words @param {Viewer} viewer */
export function roundList(words, viewer) {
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
	for (const { id, first_round: first } of players) {
		if (first > Math.max(since, 1) && first <= until) news.push(_("{name} came in.", { name: names.get(id) }));
	}
	if (!round) return [notes(ending(words, review), ...news), leaderboard(words, viewer)];
	const leaders = round.leaders?.map((id) => isolated(names.get(id) ?? "")).join(_(", "));
	if (round.leaders) news.push(_("New in the lead: {names}", { names: leaders || "…" }));
	if (round.best_chance < 0) news.push(_("The odds ran out of time."));
	else if (round.usual < 0) news.push(_("This match is too big to show more odds."));
	const rows = [...new Set([followed, ...players])]
		.filter((player) => player.first_round <= until)
		.map((player) => {
			const call = callIn(player, round);
			const current = call ? cellAt(review, call[1]) === selected : false;
			const title = label(words, player, viewer);
			return callRow(words, viewer, step, call, title, current, () => viewer.follow(player));
		});
	const best = round.best_chance >= 0 && ` · ${_("Best call: {chance}% to be right", { chance: round.best_chance })}`;
	return [h("small", `${_("Pot")} ${round.pot}`, best), notes(...news), rows];
}

/** @param {Words} words @param {Viewer} viewer */
export function playerList(words, viewer) {
	const { _ } = words;
	const { review, followed, selected } = viewer;
	const rows = review.rounds.map((round, step) => {
		if (round.round < followed.first_round) return null;
		const call = callIn(followed, round);
		const current = selected ? Boolean(call && cellAt(review, call[1]) === selected) : step === viewer.step;
		const first = Math.max((review.rounds[step - 1]?.round ?? 0) + 1, followed.first_round);
		const last = round.round - 1;
		return [
			first === last && h("small", _("Nobody made a call in round {first}.", { first })),
			first < last && h("small", _("Nobody made a call in rounds {first} to {last}.", { first, last })),
			callRow(words, viewer, step, call, _("Round {round}", round), current, () => viewer.goTo(step)),
		];
	});
	const figures = [
		figure(_("Score"), points(followed.score)),
		figure(_("Luck"), signed(followed.luck)),
		figure(_("Blunders"), followed.blunders),
	];
	return [summary(words, viewer), h("div.figures", figures), limits(words, review), rows];
}

/** A few sentences tell where the followed player's points went. @param {Words} words @param {Viewer} viewer */
function summary(words, viewer) {
	const { _, ngettext } = words;
	const { followed, review } = viewer;
	const { costs, luck, first_round: first } = followed;
	const { possible, wrong, shared, missed, costliest_round: round } = costs;
	const values = { name: nameOf(words, followed), score: points(followed.score), first, possible };
	const sentences = [
		first > 1
			? _("{name} came in at round {first}, and scored {score} of a possible {possible}.", values)
			: _("{name} scored {score} of a possible {possible}.", values),
		wrong[0] &&
			ngettext("{count} wrong call cost {cost}.", "{count} wrong calls cost {cost}.", wrong[0], { cost: wrong[1] }),
		shared[0] &&
			ngettext("{count} shared pot cost {cost}.", "{count} shared pots cost {cost}.", shared[0], { cost: shared[1] }),
		missed[0] &&
			ngettext("{count} missed round cost {cost}.", "{count} missed rounds cost {cost}.", missed[0], {
				cost: missed[1],
			}),
		luck > 0 && _("Good luck added {luck}.", { luck }),
		luck < 0 && _("Bad luck accounts for {luck} of what was lost.", { luck: -luck }),
	];
	const step = review.rounds.findIndex((each) => each.round === round);
	return [
		h("p.summary", sentences.filter(Boolean).join("\n")),
		step >= 0 && button(_("See the costliest: round {round}", { round }), () => viewer.goTo(step), { class: "link" }),
	];
}

/** @param {Words} words @param {Viewer} viewer */
export function leaderboard(words, viewer) {
	const { _ } = words;
	const timed = decidedByTime(viewer.players);
	const rows = viewer.players.map((player) => {
		const [missed] = player.costs.missed;
		const details = [
			`${_("Luck")} ${signed(player.luck)}`,
			`${_("Blunders")} ${player.blunders}`,
			missed && words.ngettext("{count} missed round", "{count} missed rounds", missed),
			timed.has(player.id) && _("Time decided: {seconds} s", { seconds: (player.time_ms ?? 0) / 1000 }),
		];
		const title = [`${player.rank}. `, label(words, player, viewer)];
		const score = h("b", points(player.score));
		const detail = details.filter(Boolean).join(" · ");
		return row(title, detail, score, player === viewer.followed, () => viewer.follow(player));
	});
	const awards = awardsOf(words, viewer.review).map(({ title, player, name, detail }) => {
		const winner = nameOf(words, viewer.players.find(({ id }) => id === player) ?? { name });
		return h("p", h("b.gold", `${title} `), h("bdi", winner), h("small", ` · ${detail}`));
	});
	return [rows, awards, limits(words, viewer.review)];
}

/** @param {Words} words @param {Review} review */
function limits({ _ }, { rounds, players, total, total_rounds, rounds_without_odds: count }) {
	const cut = players.length < total || rounds.length < total_rounds;
	const shown = { players: `${players.length}/${total}`, rounds: `${rounds.length}/${total_rounds}` };
	return [
		h("small", _("Luck is the score less what the calls were worth on average.")),
		count > 0 && h("small", _("Rounds left out of it, as their odds ran out of time: {count}.", { count })),
		cut && h("small", _("Shown: {players} players, {rounds} rounds.", shown)),
	];
}

/**
 * A round without a call has a row too. Under that, or under a poor call, is a link to a better call.
 * @param {Words} words @param {Viewer} viewer @param {number} step @param {Call | undefined} call
 * @param {Child} title @param {boolean} current @param {() => void} onclick
 */
function callRow(words, viewer, step, call, title, current, onclick) {
	const { _, ngettext } = words;
	const { review } = viewer;
	const round = review.rounds[step];
	const better = betterThan(call, round);
	const advice =
		better &&
		button(`${_("Better")} · ${callText(words, review, ...better)}`, () => viewer.goTo(step, better[0]), {
			class: "link",
		});
	if (!call) return [row(title, h("span.bad", _("Missed: no call")), h("b.muted", 0), current, onclick), advice];
	const [, cell, mine, won, chance, blunder] = call;
	const others = (round.tallies.find((tally) => tally[0] === cell)?.[mine ? 2 : 1] ?? 1) - 1;
	const sure = cellAt(review, round.missed ?? 0);
	const verdict = [null, _("Blunder: provably wrong"), _("Blunder: {cell} was sure", { cell: sure })][blunder];
	const detail = [
		callText(words, review, cell, mine, chance),
		others > 0 && ` · ${ngettext("shared with {count} other", "shared with {count} others", others)}`,
		verdict && [" ", h("span.bad", verdict)],
	];
	return [row(title, detail, h(won > 0 ? "b.good" : "b.bad", signed(won)), current, onclick), advice];
}

/** @param {Words} words @param {Review} review @param {number} at @param {boolean} mine @param {number} chance */
function callText({ _ }, review, at, mine, chance) {
	const cell = cellAt(review, at);
	const call = mine ? _("{cell}: mine", { cell }) : _("{cell}: not a mine", { cell });
	return chance < 0 ? call : `${call} · ${_("{chance}% to be right", { chance })}`;
}

/** @param {Child} title @param {Child} detail @param {Child} score @param {boolean} current @param {() => void} onclick */
function row(title, detail, score, current, onclick) {
	const who = h("span.who", h("b", title), " ", h("small", detail));
	return h("button", { "aria-current": current, onclick }, who, score);
}

/** @param {Words} words @param {Player} player @param {Viewer} viewer */
function label(words, player, { players, followed }) {
	return [h("i", { class: lineClass(player, players, followed) }), h("bdi", nameOf(words, player))];
}

/** @param {string[]} texts */
function notes(...texts) {
	return texts.map((text) => h("p.gold", text));
}
