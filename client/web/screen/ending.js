// The end of a match on the big screen: the last reveal, the podium, the awards and the evening's totals.
//
// These are steps that follow each other by themselves. A step with nothing to show is left out. While the next
// match is counting down, the steps that are left share the time until it starts.

import { awardsOf } from "../shared/awards.js";
/** @import { Context } from "../shared/context.js" */
/** @import { Player, Standings } from "../shared/messages.js" */
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { points, signed } from "../shared/language.js";
import { ending, nameOf } from "../shared/narration.js";

const STEP_MS = { reveal: 3_000, third: 1_500, second: 2_000, first: 4_000, awards: 10_000, totals: 12_000 };
const RANKS = { third: 3, second: 2, first: 1 };
/** @type {Record<string, import("../shared/icons.js").IconName>} */
const AWARD_ICONS = { judgement: "tick", luck: "sun", boldest: "flag" };
const NAMES_ON_A_PLACE = 3;
const CONFETTI = 50;
const TOTALS = 30;
const TOTALS_A_COLUMN = 10;

export class Ending {
	#steps;
	#stepBegan = performance.now();
	#standings;
	#sounds;

	/** @param {Standings} standings @param {import("./sounds.js").Sounds} sounds */
	constructor(standings, sounds) {
		this.#standings = standings;
		this.#sounds = sounds;
		const places = Object.entries(RANKS).filter(([_step, rank]) => this.#ranked(rank).length);
		const steps = [standings.reason !== "stopped" && "reveal", ...places.map(([step]) => step), "awards", "totals"];
		this.#steps = /** @type {(keyof typeof STEP_MS)[]} */ (steps.filter(Boolean));
		sounds.play(this.#steps[0]);
	}

	/** It is undefined once the ending is over. */
	get step() {
		return this.#steps.at(0);
	}

	next() {
		this.#steps.shift();
		this.#stepBegan = performance.now();
		this.#sounds.play(this.#steps[0]);
	}

	/** Awards that come late get their whole time. */
	reviewArrived() {
		if (this.step === "awards") this.#stepBegan = performance.now();
	}

	/** @param {Context} context */
	advance({ visit, view }) {
		if (!this.step) return;
		const wantedMs = this.#steps.reduce((sum, step) => sum + STEP_MS[step], 0);
		const pace = Math.min(((view.startsAt ?? Infinity) - this.#stepBegan) / wantedMs, 1);
		const empty = this.step === "awards" && visit.review && !visit.review.awards?.length;
		if (empty || performance.now() - this.#stepBegan >= STEP_MS[this.step] * pace) this.next();
	}

	/** @param {Context} context @param {Player[]} present */
	draw(context, present) {
		const { words, visit } = context;
		if (this.step === "totals") return totals(context, this.#standings, present);
		const places = Object.entries(RANKS).map(([step, rank]) => {
			const hidden = this.#steps.indexOf(/** @type {keyof typeof RANKS} */ (step)) > 0;
			return place(context, rank, this.#ranked(rank), hidden);
		});
		const review = this.step === "awards" ? visit.review : null;
		const awards = (review ? awardsOf(words, review) : []).map(({ kind, player, name, title, detail }, index) => {
			const winner = this.#standings.players.find(({ id }) => id === player);
			const parts = [h("h3", {}, icon(AWARD_ICONS[kind]), title), h("bdi", {}, winner ? nameOf(words, winner) : name)];
			return h("li.card", { "--index": index }, parts, h("p.muted", {}, detail));
		});
		const scraps = Array.from({ length: CONFETTI }, (_item, index) => {
			return h("i", { "--index": index, "--across": (index * 0.618) % 1 }); // The golden ratio spreads them evenly.
		});
		return h(
			"section.ending",
			{},
			h("h2", {}, ending(words, this.#standings)),
			h("ul.podium", {}, places),
			review && h("ul.awards", {}, awards),
			this.#steps.indexOf("first") <= 0 && h("div.confetti", {}, scraps),
		);
	}

	/** @param {number} rank */
	#ranked(rank) {
		return this.#standings.players.filter((player) => player.rank === rank);
	}
}

/** @param {Context} context @param {number} rank @param {Player[]} players @param {boolean} hidden */
function place({ words }, rank, players, hidden) {
	if (!players.length) return null;
	const more = players.length - NAMES_ON_A_PLACE;
	const names = players.slice(0, NAMES_ON_A_PLACE).map((player) => {
		const name = nameOf(words, player);
		return h("bdi", { "--length": name.length }, name);
	});
	return h(
		"li",
		{ "data-rank": rank, "data-shared": players.length > 1 },
		!hidden && [
			h(
				"div.winners",
				{},
				rank === 1 && icon("crown"),
				names,
				more > 0 && words._("and {count} more", { count: more }),
			),
			h("div.pedestal", {}, h("b", {}, rank), words._("{points} points", { points: points(players[0].score) })),
		],
	);
}

/** Those who sat this match out keep their totals. @param {Context} context @param {Standings} standings @param {Player[]} present */
function totals({ words }, standings, present) {
	const others = present.filter(({ id, total }) => total && !standings.players.some((player) => player.id === id));
	const players = [...standings.players, ...others].sort((a, b) => b.total - a.total).slice(0, TOTALS);
	const rows = players.map((player, index) => {
		const rank = players.findIndex(({ total }) => total === player.total) + 1;
		return h(
			"li",
			{ "--index": index, "--share": Math.max(player.total, 0) / Math.max(players[0].total, 1) },
			h("span.badge.rank", { "data-rank": rank }, rank),
			h("bdi", {}, nameOf(words, player)),
			player.score !== player.total && h("span.delta.muted", {}, signed(player.score)),
			h("b", {}, points(player.total)),
		);
	});
	const height = Math.ceil(rows.length / Math.ceil(rows.length / TOTALS_A_COLUMN));
	const heading = h("h2", {}, words._("The evening's totals"));
	return h("section.ending", { key: "totals" }, heading, h("ol.totals", { "--rows": height }, rows));
}
