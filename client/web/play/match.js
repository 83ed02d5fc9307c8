// A match: its clocks, the board that calls are made on, and the bar that makes them.

import { Board } from "../shared/board.js";
import { cellName, MINE, talliesByCell } from "../shared/cells.js";
import { button, figure, tool } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { pauseButton } from "../shared/host-sheets.js";
import { clock } from "../shared/language.js";
import { callersOf, othersAwaited, outcomeNews, prompt } from "../shared/narration.js";
/** @import { Place } from "../shared/board.js" */
/** @import { Mark, Scene } from "../shared/grid.js" */
/** @import { Line, Visit } from "../shared/visit.js" */
import { HURRY_S } from "./attention.js";

export class Match {
	#selected = /** @type {Place | null} */ (null);
	#pointed = /** @type {Place | null} */ (null);
	#lookingBack = false;
	#round = "";
	#offered = /** @type {Place | null} */ (null);
	#news = /** @type {unknown} */ (null);
	#visit;

	/** @param {Visit} visit @param {() => void} changed */
	constructor(visit, changed) {
		this.#visit = visit;
		this.board = new Board({
			select: (place, tapped) => this.#select(place, tapped),
			note: (place) => this.#note(place),
			point: (place) => {
				this.#pointed = place;
				changed();
			},
		});
	}

	/** Go to where the clues are, which on a big board may be far from the corner. */
	begin() {
		this.#selected = null;
		const rows = this.#visit.view?.board ?? [];
		const row = Math.max(
			rows.findIndex((symbols) => /[1-8]/.test(symbols)),
			0,
		);
		this.board.goTo({ row, col: Math.max(rows[row].search(/[1-8]/), 0) });
	}

	/** @param {string} letter In lower case. */
	press(letter) {
		if (letter === "m" || letter === "n") this.#call(letter === "m");
		else if (letter === "f") this.#note(this.#selected ?? this.#pointed);
		else if (letter === "l") this.#lookingBack = !this.#lookingBack;
		else if (letter === "o" && this.#visit.view) this.#visit.odds.toggle(this.#visit.view);
		else if (letter === "escape") this.#selected = this.#pointed = null;
	}

	/** @param {Context} context */
	draw(context) {
		const { words, visit, view, settings } = context;
		const { _ } = words;
		this.#followRound();
		const playing = view.you.role === "player";
		this.board.show(this.#scene(context), words, { whole: !playing });
		const chosen = visit.sending ?? view.pick ?? this.#chosen;
		const disabled = !this.#chosen || !visit.canPick;
		const calls = [
			tool(_("Private note"), "flag", () => this.#note(this.#selected), { disabled: !this.#chosen }),
			h("b.chosen", chosen ? placeName(chosen) : "–"),
			button(_("Mine"), () => this.#call(true), { icon: "mine", class: "call danger", disabled }),
			button(_("Not a mine"), () => this.#call(false), { icon: "tick", class: "call safe", disabled }),
		];
		const tools = [
			tool(_("Last round"), "history", () => this.press("l"), {
				"aria-pressed": this.#lookingBack,
				disabled: !view.lastReveal,
			}),
			settings.odds && tool(_("Odds"), "percent", () => this.press("o"), { "aria-pressed": visit.odds.wanted }),
			pauseButton(context),
		];
		return { stage: [dashboard(context), this.board.element], bar: playing && calls, tools };
	}

	/** @param {Context} context @returns {Line} */
	line({ words, visit, view }) {
		const { _ } = words;
		const { sending, lostCall } = visit;
		const isLast = othersAwaited(view) === 0;
		// A finger stays "pointing" at the cell that it last tapped, which must not hide what happens later.
		const news = visit.toast ?? isLast;
		if (news && news !== this.#news) this.#pointed = null;
		this.#news = news;
		if (sending) return { text: _("Sending your call on {cell}…", { cell: placeName(sending) }) };
		if (lostCall && lostCall === this.#selected) {
			return { text: _("Your call on {cell} was lost. Call it again.", { cell: placeName(lostCall) }), tone: "bad" };
		}
		const last = visit.lastRound;
		const callers = this.#pointed && callersOf(words, view, this.#pointed, last);
		if (callers) return { text: callers };
		if (this.#lookingBack && last) return outcomeNews(words, last);
		const [howToPick, toast] = [this.#howToPick(words), visit.toast?.(words)];
		if (!toast) return prompt(words, view, howToPick, visit.hasCalled);
		return view.canPick && !visit.hasCalled ? { ...toast, text: `${toast.text} ${howToPick}` } : toast;
	}

	/** The selected cell, if it can be called. */
	get #chosen() {
		const place = this.#selected;
		return place && this.#visit.view?.isHidden(place.row, place.col) ? place : null;
	}

	/**
	 * A tap that was meant for the last round must not become this one's call. But no round waits for an idle
	 * player, who would never get from a cell to a call, so their choice stays. A lost call is offered again.
	 */
	#followRound() {
		const { view, lostCall } = this.#visit;
		const round = `${view?.match} ${view?.round}`;
		if (round !== this.#round) {
			if (!view?.you.idle) this.#selected = null;
			this.#pointed = null;
			this.#lookingBack = false;
			this.#round = round;
		}
		if (lostCall && lostCall !== this.#offered) {
			this.#selected = this.#offered = lostCall;
			this.board.goTo(lostCall);
		}
	}

	/**
	 * A second tap on a hidden cell clears the choice. One that was offered again has not had its first.
	 * @param {Place} place @param {boolean} tapped
	 */
	#select(place, tapped) {
		const before = this.#chosen === this.#offered ? null : this.#chosen;
		this.#pointed = place;
		this.#selected = tapped && before && placeName(before) === placeName(place) ? null : place;
	}

	/** @param {Words} words */
	#howToPick({ _ }) {
		if (this.#chosen) return _("Is {cell} a mine?", { cell: placeName(this.#chosen) });
		if (matchMedia("(pointer: coarse)").matches) return _("Tap a hidden cell, then Mine or Not a mine.");
		return _("Pick a hidden cell, and call it. Keys: arrows, M for a mine, N for not.");
	}

	/** @param {Context} context @returns {Scene} */
	#scene({ visit, view }) {
		const { notes } = visit.story.chronicle;
		const marks = /** @type {Map<string, Mark>} */ (new Map(Object.entries(notes)));
		let { tallies } = view;
		if (view.lastReveal && (this.#lookingBack || visit.justRevealed)) {
			for (const [row, col] of view.lastReveal.cells) marks.set(cellName(row, col), "fresh");
			tallies = new Map([...talliesByCell(view.lastReveal.tallies), ...tallies]);
		}
		const last = visit.lastRound;
		if (last?.cell) marks.set(last.cell, last.delta > 0 ? "right" : "wrong");
		const { pick } = view;
		if (pick) marks.set(cellName(pick.row, pick.col), pick.mine ? "called-mine" : "called-safe");
		const place = visit.sending ?? this.#selected;
		const selected = place && placeName(place);
		return { rows: view.board, marks, tallies, selected, odds: visit.odds.percents };
	}

	/** @param {boolean} mine */
	#call(mine) {
		this.#followRound();
		if (!this.#chosen || !this.#visit.canPick) return;
		this.#visit.pick(this.#chosen, mine);
		this.#lookingBack = false;
		this.#selected = this.#pointed = null;
		this.board.focus(); // The button that had the focus is about to be disabled.
	}

	/** @param {Place | null} place */
	#note(place) {
		if (place && this.#visit.view?.isHidden(place.row, place.col)) {
			this.#visit.story.cycleNote(cellName(place.row, place.col));
		}
	}
}

/** @param {Place} place */
function placeName({ row, col }) {
	return cellName(row, col);
}

/** @param {Context} context */
function dashboard({ words: { _ }, visit, view, settings }) {
	const holding = view.phase === "holding";
	const { roundMs, matchMs } = view.clocks(performance.now());
	const urgent = view.canPick && !view.pause && visit.secondsLeft <= HURRY_S;
	const minesLeft = view.mines - (view.board.join("").split(MINE).length - 1);
	// The bar takes a second to glide, so it is sent to where it should be by then.
	const share = (roundMs - (view.pause ? 0 : 1000)) / ((holding ? settings.hold_ms : settings.round_ms) || 1);
	const running = holding ? _("Revealing in") : _("Time to pick");
	const seconds = _("{seconds} s", { seconds: visit.secondsLeft });
	return h(
		"div.card.dashboard",
		{ "data-holding": holding, "data-urgent": urgent },
		h(
			"div.figures",
			figure(view.pause ? _("Paused") : running, seconds, { role: "timer" }),
			figure(_("Round"), view.round),
			figure(_("Pot"), h("span.gold", view.pot)),
			figure(_("Mines"), minesLeft),
			figure(_("Match"), clock(matchMs)),
		),
		h("div.track", { key: view.revealAt, "--share": Math.min(Math.max(share, 0), 1) }),
	);
}
