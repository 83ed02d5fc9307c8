// The end of a match on the big screen: the last reveal, the podium, the awards and the evening's totals.
//
// These are steps that follow each other by themselves. A step with nothing to show is left out. While the next
// match is counting down, the steps that are left share the time until it starts.

import { awardsOf } from "../shared/awards.js";
/** @import { Player, Standings } from "../shared/messages.js" */
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { points } from "../shared/language.js";
import { decidedByTime, ending, wasScored } from "../shared/narration.js";
import { fittedName, oneLineName } from "./names.js";

const STEP_MS = { reveal: 3_000, third: 1_500, second: 2_000, first: 4_000, awards: 10_000, totals: 12_000 };
const RANKS = { third: 3, second: 2, first: 1 };
/** @type {Record<string, import("../shared/icons.js").IconName>} */
const AWARD_ICONS = { judgement: "tick", luck: "sun", boldest: "flag" };
const NAMES_ON_A_PLACE = 3;
const CONFETTI = 50;

export class Ending {
	#steps;
	#stepBegan = performance.now();
	#sounds;

	/** @param {Standings} standings @param {import("./sounds.js").Sounds} sounds */
	constructor(standings, sounds) {
		/** The server sends them again when the host erases or renames a player. */
		this.standings = standings;
		this.#sounds = sounds;
		const places = Object.entries(RANKS).flatMap(([step, rank]) => (this.#ranked(rank).length ? [step] : []));
		const steps = [standings.reason !== "stopped" && "reveal", ...places, "awards", "totals"];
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
		// Without awards, the step is only a moment in which to read how the match ended.
		const empty = this.step === "awards" && visit.review && !visit.review.awards?.length;
		if (performance.now() - this.#stepBegan >= STEP_MS[empty ? "second" : this.step] * pace) this.next();
	}

	/** The totals are not drawn here, since the host can also show them at any other time. @param {Context} context */
	draw({ words, visit }) {
		const { _ } = words;
		const { players } = this.standings;
		const heading = h("h2", ending(words, this.standings));
		if (!this.#ranked(1).length) return h("section.ending.unscored", heading, h("p", _("Nobody scored.")));
		const timed = decidedByTime(players);
		const places = Object.entries(RANKS).map(([step, rank]) => {
			const hidden = this.#steps.indexOf(/** @type {keyof typeof RANKS} */ (step)) > 0;
			const placed = this.#ranked(rank);
			const wasTimed = placed.some(({ id }) => timed.has(id));
			return (
				placed.length > 0 &&
				h("li", { "data-rank": rank, "data-shared": placed.length > 1 }, !hidden && place(words, placed, wasTimed))
			);
		});
		const review = this.step === "awards" ? visit.review : null;
		const awards = (review ? awardsOf(words, review) : []).map(({ kind, player, name, title, detail }, index) => {
			const winner = players.find(({ id }) => id === player) ?? { name };
			const parts = [h("h3", icon(AWARD_ICONS[kind]), title), fittedName(words, winner)];
			return h("li.card", { "--index": index }, parts, h("p.muted", detail));
		});
		const scraps = Array.from({ length: CONFETTI }, (_item, index) => {
			return h("i", { "--index": index, "--across": (index * 0.618) % 1 }); // The golden ratio spreads them evenly.
		});
		return h(
			"section.ending",
			heading,
			h("ul.podium", places),
			awards.length > 0 && h("ul.awards", awards),
			this.#steps.indexOf("first") <= 0 && h("div.confetti", scraps),
		);
	}

	/** @param {number} rank */
	#ranked(rank) {
		const { players } = this.standings;
		return wasScored(players) ? players.filter((player) => player.rank === rank) : [];
	}
}

/** @param {Words} words @param {Player[]} players They share a rank. @param {boolean} wasTimed */
function place(words, players, wasTimed) {
	const { _, ngettext } = words;
	const [{ rank, score, time_ms: ms }] = players;
	const more = players.length - NAMES_ON_A_PLACE;
	return [
		h(
			"div.winners",
			rank === 1 && icon("crown"),
			// Among several, a name on two lines would read as two names.
			players.length > 1
				? players.slice(0, NAMES_ON_A_PLACE).map((player) => h("div.name", oneLineName(words, player)))
				: fittedName(words, players[0]),
			more > 0 && _("and {count} more", { count: more }),
		),
		h(
			"div.pedestal",
			h("b", rank),
			ngettext("{points} point", "{points} points", Math.abs(score), { points: points(score) }),
			wasTimed && h("span", _("Time decided: {seconds} s", { seconds: (ms ?? 0) / 1000 })),
		),
	];
}
