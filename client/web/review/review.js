// A reviewer steps through a finished match, with a board, a chart and a list that follow one player and one round.
// It knows nothing of rooms, so the page and a saved file both use it.

/** @import { Review } from "../shared/messages.js" */
import { Board } from "../shared/board.js";
import { cellAt, HIDDEN } from "../shared/cells.js";
import { choice, tool, zoomTools } from "../shared/controls.js";
import { h, letterOf } from "../shared/dom.js";
import { nameOf } from "../shared/narration.js";
import { chart } from "./chart.js";
import { betterThan, callIn, leaderboard, playerList, roundList } from "./panels.js";

const LIST = ".review .stack";
const PLAY_MS = 1_200;

export class Reviewer {
	/** This is an index of `review.rounds`. One past the last is the end of the match. */
	step = 0;
	selected = "";
	board = new Board({ select: ({ row, col }) => this.#select(row * this.review.board[0].length + col) });
	#tab = "player";
	#showsOdds = true;
	#playing = 0;
	/** Scrolling waits here until the next drawing, since it needs the rows and cells that it scrolls to. */
	#onceDrawn = /** @type {(() => void)[]} */ ([]);
	#changed;

	/** @param {Review} review @param {number | null} you @param {() => void} changed */
	constructor(review, you, changed) {
		this.review = review;
		this.players = review.you ? [...review.players, review.you] : review.players;
		this.followed = this.players.find(({ id }) => id === you) ?? this.players[0];
		this.#changed = changed;
		if (you !== null && this.followed.id !== you) this.#tab = "ranks"; // Whoever did not play first wants to know who won.
		this.#panTo();
	}

	/** The `tools` go in the header, as they do in a match. @param {Words} words */
	draw(words) {
		const { _ } = words;
		const { step, review } = this;
		const last = review.rounds.length;
		const title = step < last ? _("Round {round}", review.rounds[step]) : _("Game over");
		const tabs = { round: title, player: h("bdi", nameOf(words, this.followed)), ranks: _("Leaderboard") };
		const panel = { round: roundList, player: playerList }[this.#tab] ?? leaderboard;
		const slider = { type: "range", max: last, value: step, "aria-label": _("Round"), "aria-valuetext": title };
		this.board.show(this.#scene(), words, { whole: false });
		for (const scroll of this.#onceDrawn.splice(0)) requestAnimationFrame(scroll);
		const main = h(
			"main.review",
			this.board.element,
			h(
				"section.card.timeline",
				chart(words, this),
				h("input", { ...slider, oninput: (/** @type {any} */ event) => this.goTo(+event.target.value) }),
				h(
					"div.row",
					tool(_("Previous round"), "back", () => this.goTo(step - 1)),
					this.#playing
						? tool(_("Pause"), "stop", () => this.pause(), { key: "play" })
						: tool(_("Play"), "play", () => this.#play()),
					tool(_("Next round"), "next", () => this.goTo(step + 1)),
					h(
						"div",
						h("b", { role: "status" }, title),
						this.#showsOdds && step < last && h("small", _("Cells: chance of a mine")),
					),
					tool(_("Odds"), "percent", () => this.#toggleOdds(), { "aria-pressed": this.#showsOdds }),
				),
			),
			h(
				"section.card.side",
				choice(_("Review"), tabs, this.#tab, (tab) => this.#openTab(tab)),
				h("div.stack", { key: this.#tab, tabindex: 0 }, panel(words, this)),
			),
		);
		return { tools: zoomTools(words, this.board.viewport), main };
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
		const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
		if (steps) {
			event.preventDefault();
			this.goTo(this.step + steps);
		} else if (letterOf(event) === "o") this.#toggleOdds();
		else if (letterOf(event) === "p" && this.#playing) this.pause();
		else if (letterOf(event) === "p") this.#play();
		else this.board.viewport.press(event.key);
	}

	/** @param {number} step @param {number} [cell] The board pans to it, or else to the followed player's call. */
	goTo(step, cell) {
		this.pause();
		this.#show(step, cell);
	}

	/** @param {Review["players"][0]} player */
	follow(player) {
		this.followed = player;
		this.#tab = "player";
		this.selected = "";
		this.#panTo();
		this.#onceDrawn.push(() => document.querySelector(LIST)?.scrollTo(0, 0));
	}

	pause() {
		clearInterval(this.#playing);
		this.#playing = 0;
	}

	#play() {
		const last = this.review.rounds.length;
		if (this.step === last) this.#show(0);
		this.#playing = setInterval(() => {
			if (this.step + 1 < last) this.#show(this.step + 1);
			else this.goTo(last);
			this.#changed();
		}, PLAY_MS);
	}

	#toggleOdds() {
		this.#showsOdds = !this.#showsOdds;
	}

	/** The list shows who called the cell in this round, or else when the followed player did. @param {number} cell */
	#select(cell) {
		this.selected = cellAt(this.review, cell);
		const { rounds } = this.review;
		if (rounds[this.step]?.tallies.some((tally) => tally[0] === cell)) this.#tab = "round";
		else if (this.followed.calls.some((call) => call[1] === cell)) this.#tab = "player";
		this.#onceDrawn.push(scrollList);
	}

	/** @param {string} tab */
	#openTab(tab) {
		this.#tab = tab;
		if (tab !== "player") this.#onceDrawn.push(scrollList);
	}

	/** @param {number} step @param {number} [cell] */
	#show(step, cell) {
		this.step = Math.min(Math.max(step, 0), this.review.rounds.length);
		this.selected = "";
		this.#panTo(cell);
		if (cell === undefined) this.#onceDrawn.push(scrollList);
	}

	/** @param {number} [chosen] */
	#panTo(chosen) {
		const round = this.review.rounds[this.step];
		if (!round) return;
		const cell = chosen ?? callIn(this.followed, round)?.[1] ?? round.tallies[0][0];
		const cols = this.review.board[0].length;
		this.#onceDrawn.push(() => this.board.viewport.centre(Math.floor(cell / cols), cell % cols));
	}

	/** Returns the board as the round began, with its calls. @returns {import("../shared/grid.js").Scene} */
	#scene() {
		const { review, step, selected } = this;
		const { board, rounds } = review;
		const round = rounds[step];
		const marks = new Map();
		for (const [number, cell, , points] of this.followed.calls) {
			if (!round || number === round.round) marks.set(cellAt(review, cell), points > 0 ? "right" : "wrong");
		}
		if (!round) return { rows: board, marks };
		const shown = this.#tab === "round" ? this.players : [this.followed];
		const present = shown.filter((player) => player.first_round <= round.round);
		const better = present.map((player) => betterThan(callIn(player, round), round)).find(Boolean);
		if (better) marks.set(cellAt(review, better[0]), better[1] ? "better-mine" : "better-safe");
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

/** The list's chosen row comes into sight, with the link that may be under it. */
function scrollList() {
	const row = document.querySelector(`${LIST} [aria-current=true]`);
	for (const each of [row?.nextElementSibling, row]) each?.scrollIntoView({ block: "nearest" });
}
