// The review of a finished match: its board round by round, and a chart. It knows nothing of rooms.

/** @import { Words } from "./language.js" */
/** @import { Review } from "./review-types.js" */
import { Board } from "./board.js";
import { HIDDEN } from "./cells.js";
import { choice, tool } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./narration.js";
import { cellAt, chart, leaderboard, roundNews, story } from "./review-panels.js";

const PLAY_MS = 1_200;

export class Reviewer {
	/** An index of `review.rounds`. One past the last is the end of the match. */
	step = 0;
	selected = "";
	board = new Board({ select: ({ row, col }) => this.#select(row * this.review.board[0].length + col) });
	#tab = "round";
	#showsOdds = true;
	#playing = 0;
	#changed;

	/** @param {Review} review @param {number | null} you @param {() => void} changed */
	constructor(review, you, changed) {
		this.review = review;
		this.players = review.you ? [...review.players, review.you] : review.players;
		this.followed = this.players.find(({ id }) => id === you) ?? this.players[0];
		this.#changed = changed;
	}

	/** @param {Words} words */
	draw(words) {
		const { _ } = words;
		const { step, review } = this;
		const last = review.rounds.length;
		const title = step < last ? _("Round {round}", review.rounds[step]) : _("Game over");
		const tabs = { round: title, story: h("bdi", {}, nameOf(words, this.followed)), ranks: _("Leaderboard") };
		const panel = { round: roundNews, story }[this.#tab] ?? leaderboard;
		const slider = { type: "range", max: last, value: step, "aria-label": _("Round"), "aria-valuetext": title };
		this.board.show(this.#scene(), words);
		return h(
			"main.review",
			{},
			this.board.element,
			h(
				"section.card.timeline",
				{},
				chart(words, this),
				h("input", { ...slider, oninput: (/** @type {any} */ event) => this.goTo(+event.target.value) }),
				h(
					"div.row",
					{},
					tool(_("Previous round"), "back", () => this.goTo(step - 1)),
					this.#playing
						? tool(_("Pause"), "stop", () => this.pause(), { key: "play" })
						: tool(_("Play"), "play", () => this.#play()),
					tool(_("Next round"), "next", () => this.goTo(step + 1)),
					h("b", { role: "status" }, title),
					tool(_("Odds"), "percent", () => this.#toggleOdds(), { "aria-pressed": this.#showsOdds }),
				),
			),
			h(
				"section.card.side",
				{},
				choice(_("Review"), tabs, this.#tab, (tab) => (this.#tab = tab)),
				h("div.stack", { key: this.#tab, tabindex: 0 }, panel(words, this)),
			),
		);
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
		const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
		if (steps) {
			event.preventDefault();
			this.goTo(this.step + steps);
		} else if (event.code === "KeyO") this.#toggleOdds();
		else if (event.code === "KeyP" && this.#playing) this.pause();
		else if (event.code === "KeyP") this.#play();
	}

	/** @param {number} step */
	goTo(step) {
		this.pause();
		this.step = Math.min(Math.max(step, 0), this.review.rounds.length);
	}

	/** @param {Review["players"][0]} player */
	follow(player) {
		this.followed = player;
		this.#tab = "story";
	}

	pause() {
		clearInterval(this.#playing);
		this.#playing = 0;
	}

	#play() {
		const last = this.review.rounds.length;
		if (this.step === last) this.step = 0;
		this.#playing = setInterval(() => {
			if (this.step + 1 < last) this.step++;
			else this.goTo(last);
			this.#changed();
		}, PLAY_MS);
	}

	#toggleOdds() {
		this.#showsOdds = !this.#showsOdds;
	}

	/** @param {number} cell */
	#select(cell) {
		this.selected = cellAt(this.review, cell);
		this.#tab = "round";
	}

	/** The board as the round began, with its calls. @returns {import("./grid.js").Scene} */
	#scene() {
		const { review, step, selected } = this;
		const { board, rounds } = review;
		const round = rounds[step];
		const marks = new Map();
		for (const [number, cell, , points] of this.followed.calls) {
			if (!round || number === round.round) marks.set(cellAt(review, cell), points > 0 ? "right" : "wrong");
		}
		if (!round) return { rows: board, marks };
		const opened = new Set([...review.opening, ...rounds.slice(0, step).flatMap((each) => each.opened)]);
		const own = new Map(rounds.slice(0, step + 1).flatMap((each) => each.odds));
		const cells = board.map((symbols, row) => [...symbols].map((_symbol, col) => row * symbols.length + col));
		const percent = (/** @type {number} */ cell) => ((own.get(cell) ?? -1) < 0 ? round.usual : Number(own.get(cell)));
		return {
			rows: cells.map((line, row) => line.map((cell, col) => (opened.has(cell) ? board[row][col] : HIDDEN)).join("")),
			tallies: new Map(round.tallies.map(([cell, safe, mine]) => [cellAt(review, cell), [safe, mine]])),
			odds: this.#showsOdds && round.usual >= 0 ? cells.map((line) => line.map(percent)) : null,
			marks,
			selected,
		};
	}
}
