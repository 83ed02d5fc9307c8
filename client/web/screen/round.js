// A match on the big screen: the clock, the board, the leaders, and one line on each reveal.
//
// The next round opens in the same instant as a reveal. So a reveal is no phase here: its calls stay on the
// board for a few seconds, while the new round's clock runs.

/** @import { Player, Reveal, ServerEvent } from "../shared/messages.js" */
import { Board } from "../shared/board.js";
import { cellName, MINE, talliesByCell } from "../shared/cells.js";
import { h } from "../shared/dom.js";
import { clock, signed } from "../shared/language.js";
import { nameOf } from "../shared/narration.js";
import { standing } from "./names.js";

const LEADERS = 10;
const CALLS_SHOWN_MS = 4_000;
const LAST_SECONDS = 5;
const CROWD = 3;

export class Rounds {
	#board = new Board();
	#leaders = /** @type {Player[]} */ ([]);
	#lastSoleLeader = /** @type {number | null} */ (null);
	#newLeader = /** @type {number | null} */ (null);
	#revealedAt = 0;
	#lastSecond = 0;
	#visit;
	#sounds;

	/** @param {Context["visit"]} visit @param {import("./sounds.js").Sounds} sounds */
	constructor(visit, sounds) {
		this.#visit = visit;
		this.#sounds = sounds;
		this.#board.element.inert = true;
	}

	/** @param {ServerEvent} event */
	hear(event) {
		if (event.type === "match") {
			this.#leaders = [];
			this.#lastSoleLeader = null;
		} else if (event.type === "round" || event.type === "totals_changed") {
			// The totals change when the host erases or renames someone, and so may the leaders.
			// Broadcasts name only 100 seats, and this screen may be one of them, so the server does the ranking.
			this.#visit.send({ type: "list_players", order: "rank", offset: 0, limit: LEADERS });
		} else if (event.type === "reveal") {
			this.#revealedAt = performance.now();
			this.#newLeader = null;
			this.#sounds.play("reveal");
		} else if (event.type === "standings" || (event.type === "players" && event.order === "rank" && !event.offset)) {
			this.#leaders = event.players.slice(0, LEADERS);
			const [first, second] = this.#leaders;
			// As in the review, the lead goes by points. Among equal scores, time would hand it on at most reveals.
			if (!first || second?.score === first.score || first.id === this.#lastSoleLeader) return;
			this.#newLeader = this.#lastSoleLeader = first.id;
		}
	}

	/** @param {Context} context */
	draw(context) {
		const { words, view } = context;
		const reveal = view.lastReveal;
		const shown = performance.now() - this.#revealedAt < CALLS_SHOWN_MS ? reveal : null;
		const marks = /** @type {Map<string, import("../shared/grid.js").Mark>} */ (new Map());
		for (const [row, col] of shown?.cells ?? []) marks.set(cellName(row, col), "fresh");
		for (const { cell, right, wrong } of calledCells(view, shown)) marks.set(cell, wrong > right ? "wrong" : "right");
		this.#board.show({ rows: view.board, marks, tallies: talliesByCell(shown?.tallies ?? []) }, words);
		const deltas = new Map(shown?.scores.map(([id, delta]) => [id, delta]));
		// A row keeps its place in the document and is moved by its style, which lets it glide.
		const rows = this.#leaders
			.map((player, place) => ({ player, place }))
			.sort((a, b) => a.player.id - b.player.id)
			.map(({ player, place }) => leaderRow(context, player, place, deltas.get(player.id)));
		const newLeader = this.#leaders.find(({ id }) => id === this.#newLeader);
		const news = reveal && newsOf(context, reveal, newLeader);
		return {
			info: [
				view.phase !== "lobby" && this.#drawClock(context),
				news && h("p.news", { key: reveal.round, role: "status" }, news),
			],
			stage: h(
				"div.playing",
				this.#board.element,
				h("section", h("h2", words._("Leaderboard")), h("ul.leaders", rows)),
			),
		};
	}

	/** @param {Context} context */
	#drawClock({ words: { _ }, visit, view, settings }) {
		const { roundMs, matchMs } = view.clocks(performance.now());
		const [seconds, holding] = [visit.secondsLeft, view.phase === "holding"];
		const urgent = !holding && !view.pause && seconds <= LAST_SECONDS;
		if (visit.online && seconds && seconds !== this.#lastSecond && (urgent || holding)) this.#sounds.play("tick");
		this.#lastSecond = seconds;
		const share = roundMs / ((holding ? settings.hold_ms : settings.round_ms) || 1);
		const { picked = 0, count = 0 } = view.undecided ?? {};
		const total = (picked ?? 0) + count;
		const progress = picked ? _("{picked} of {total} have picked", { picked, total }) : _("Waiting for picks…");
		return h(
			"div.timing",
			{ "data-holding": holding, "data-urgent": urgent, "data-paused": Boolean(view.pause) },
			h("div.dial", { role: "timer", "--share": share, "data-long": seconds >= 100 }, seconds),
			h(
				"div",
				h("h2", _("Round {round}", { round: view.round })),
				h("p", _("Pot"), " ", h("b.gold", view.pot)),
				h("p", _("Match"), " ", h("b", clock(matchMs))),
			),
			h("p.progress", { "--share": holding ? 1 : 1 - count / total || 0 }, holding ? _("All calls are in!") : progress),
		);
	}
}

/** @param {Context} context @param {Player} player @param {number} place @param {number} [delta] */
function leaderRow({ words, view }, player, place, delta) {
	const rank = view.round > 1 || view.lastReveal ? player.rank : null;
	const change = delta !== undefined && h(delta > 0 ? "span.delta.good" : "span.delta.bad", signed(delta));
	return h("li", { key: player.id, "--place": place }, standing(words, player, rank, player.score, change));
}

/** @param {Context["view"]} view @param {Reveal | null} reveal */
function calledCells(view, reveal) {
	return (reveal?.tallies ?? []).map(([row, col, safe, mine]) => {
		const mined = view.board[row][col] === MINE;
		return { cell: cellName(row, col), mined, right: mined ? mine : safe, wrong: mined ? safe : mine };
	});
}

/**
 * The line tells of a new leader, or else of a crowd that was wrong, or else of a lone right call.
 * @param {Context} context @param {Reveal} reveal @param {Player} [newLeader]
 */
function newsOf({ words, view }, reveal, newLeader) {
	const { _ } = words;
	if (newLeader) return _("{name} takes the lead!", { name: nameOf(words, newLeader) });
	const cells = calledCells(view, reveal);
	const [worst] = cells.sort((a, b) => b.wrong - a.wrong);
	if (!worst) return _("Nobody picked in that round.");
	if (worst.wrong >= CROWD && worst.wrong > worst.right) {
		const values = { count: worst.wrong, cell: worst.cell };
		return worst.mined
			? _("{count} players trusted {cell}. It was a mine!", values)
			: _("{count} players feared {cell}. It was safe!", values);
	}
	const lone = reveal.calls.flatMap(([id, row, col, mine]) => {
		const [player, cell] = [view.listed.find((each) => each.id === id), cellName(row, col)];
		const isLone = cells.some((each) => each.cell === cell && each.mined === mine && each.right === 1);
		return player && isLone ? [{ name: nameOf(words, player), bot: player.bot, cell, pot: reveal.pot }] : [];
	});
	// A person's call is the better story. Most rounds of a crowd have several, so they take turns.
	const best = lone.some(({ bot }) => !bot) ? lone.filter(({ bot }) => !bot) : lone;
	if (best.length) return _("Only {name} got {cell} right: +{pot}", best[reveal.round % best.length]);
	const sum = (/** @type {"right" | "wrong"} */ kind) => cells.reduce((total, cell) => total + cell[kind], 0);
	return _("{right} right · {wrong} wrong", { right: sum("right"), wrong: sum("wrong") });
}
