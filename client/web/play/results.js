// Game over: the leaderboard, and your own rounds.

import { awardsOf } from "../shared/awards.js";
/** @import { Player, Standings } from "../shared/messages.js" */
import { choice, pageTurner, rankBadge, who } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { points, signed } from "../shared/language.js";
import { decidedByTime, ending, nameOf, wasScored } from "../shared/narration.js";

export class Results {
	#tab = "leaderboard";

	/** @param {Standings} standings */
	constructor(standings) {
		this.standings = standings;
	}

	/** @param {Context} context */
	draw(context) {
		const { words, visit, view } = context;
		const { _ } = words;
		const { standings } = this;
		const scored = wasScored(standings.players);
		const rank = scored ? standings.you?.rank : null;
		/** @type {Record<string, string>} */
		const tabs = { leaderboard: _("Leaderboard"), rounds: _("Your rounds") };
		const onLeaderboard = this.#tab === "leaderboard";
		const players = visit.crowd.rankPager.page?.players ?? standings.players;
		const timed = decidedByTime(players);
		const rows = onLeaderboard
			? players.map((player) => rankRow(context, player, timed.has(player.id), scored))
			: ownRounds(context, standings);
		const awards = visit.review ? awardsOf(words, visit.review).filter(({ player }) => player === view.you.id) : [];
		return [
			h(
				"div.verdict",
				{ role: "alert", "data-rank": rank },
				h("h2", { tabindex: -1 }, rank && rank <= 3 && icon("trophy"), verdict(words, standings)),
				h("p.muted", ending(words, standings), " ", timed.size > 0 && _("Time decided between equal scores.")),
				awards.map(({ title, detail }) => h("p.award", h("b.gold", title), " ", h("small", detail))),
			),
			standings.you ? choice(_("Game over"), tabs, this.#tab, (tab) => (this.#tab = tab)) : h("h3", tabs.leaderboard),
			h("ol.people", { key: this.#tab, tabindex: 0, "aria-label": tabs[this.#tab] }, rows),
			onLeaderboard && pageTurner(words, visit.crowd.rankPager, standings.total),
		];
	}
}

/** @param {Context} context @param {Player} player @param {boolean} isTimed @param {boolean} scored */
function rankRow({ words, visit, view }, player, isTimed, scored) {
	const { _ } = words;
	const record = visit.story.recordOf(player);
	const tags = [
		isTimed && h("span.gold", _("{seconds} s", { seconds: (player.time_ms ?? 0) / 1000 })),
		record && h("span", _("{right} right · {wrong} wrong", record)),
		player.first_round && h("span", _("From round {round}", { round: player.first_round })),
		player.total !== player.score && h("span", _("Total {total}", { total: points(player.total) })),
	];
	return h(
		"li",
		{ key: player.id, "aria-current": player.id === view.you.id || null },
		rankBadge(player.rank, scored),
		who([h("bdi", nameOf(words, player)), player.bot && icon("robot")], tags),
		h("div.score", h("b", points(player.score))),
	);
}

/** @param {Context} context @param {Standings} standings */
function ownRounds({ words: { _ }, visit: { story } }, { you }) {
	/** @param {string} what @param {string} when @param {number} delta */
	function row(what, when, delta) {
		const tone = delta ? (delta > 0 ? "good" : "bad") : "muted";
		return h("li", who(what, when), h("div.score", h(`b.${tone}`, signed(delta))));
	}
	const rows = story.chronicle.rounds.map(({ round, cell, mine, delta }) => {
		const call = mine ? _("{cell}: mine", { cell }) : _("{cell}: not a mine", { cell });
		return row(cell ? call : _("No pick"), _("Round {round}", { round }), delta);
	});
	const unseen = you ? story.unseenPoints(you) : 0;
	return [rows, unseen !== 0 && row(_("While you were away"), "", unseen)];
}

/** @param {Words} words @param {Standings} standings */
export function verdict({ _ }, { you, players, total }) {
	if (!you || !wasScored(players)) return _("Game over");
	if (you.rank !== 1) return _("Rank {rank} of {total}", { rank: you.rank, total });
	return players[1]?.rank === 1 ? _("You share first place") : _("You win!");
}
