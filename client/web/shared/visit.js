// One stay in a room, from joining to leaving: its connection, and all that its news adds up to.
//
// A welcome starts a new view, but the old one stays on show until `ready` says that the new one is whole. Only
// then, and whenever a round opens or a match ends, is the story asked what became of a call that has had no
// outcome. Each side job is a part of its own, which hears every event after the view.
// It mirrors `RoomSession` in client/room/session.py.

/** @import { Request, ServerEvent } from "./messages.js" */
/** @import { Trouble } from "./connection.js" */
import { cellName } from "./cells.js";
import { Connection } from "./connection.js";
import { explain } from "./explain.js";
import { outcomeNews, unscoredNews } from "./narration.js";
import { Crowd } from "./pager.js";
import { Kicks, Notices, Odds, Reviews } from "./side-jobs.js";
import { Story } from "./story.js";
import { Totals } from "./totals.js";
import { RoomView } from "./view.js";

/**
 * @typedef {{text: string, tone?: "good" | "bad" | "gold"}} Line
 * @typedef {"joining" | "seated" | "returning" | "stranded" | "ended"} State
 * @typedef {"ready" | "lost" | "gaveUp" | "retry" | "end"} Change
 */

/** What each state becomes. A change that it does not list leaves it as it is. @type {Record<State, Partial<Record<Change, State>>>} */
const CHANGES = {
	joining: { ready: "seated", gaveUp: "ended", end: "ended" },
	seated: { lost: "returning", end: "ended" },
	returning: { ready: "seated", gaveUp: "stranded", end: "ended" },
	stranded: { retry: "returning", end: "ended" },
	ended: {},
};
const TOAST_MS = 4_000;
const FRESH_MS = 2_500;

export class Visit {
	state = /** @type {State} */ ("joining");
	/** Null until the room's state has arrived. */
	view = /** @type {RoomView | null} */ (null);
	/** Why the connection is being made again, or why it has ended. */
	trouble = /** @type {Trouble | null} */ (null);
	/** A function, so that it follows a change of language. */
	toast = /** @type {((words: Words) => Line) | null} */ (null);
	justRevealed = false;
	hasCalled = false;
	/** A call that never reached the server, in a round that is still open. */
	lostCall = /** @type {import("./board.js").Place | null} */ (null);
	reviews = new Reviews(this);
	odds = new Odds(this);
	notices = new Notices();
	kicks = new Kicks(this);
	crowd = new Crowd((request) => this.send(request));
	totals = new Totals((request) => this.send(request));
	/** Each hears every event, once the view has it. @type {Set<(event: ServerEvent) => void>} */
	listeners = new Set();
	#folding = /** @type {RoomView | null} */ (null);
	#timers = { toast: 0, fresh: 0, clock: 0 };
	#changed;

	/** @param {import("./seats.js").Seat} seat @param {() => void} changed */
	constructor({ ticket, story, odds = false }, changed) {
		this.odds.wanted = odds;
		this.story = new Story(story);
		this.#changed = changed;
		this.connection = new Connection(ticket, {
			welcomed: (welcome, seat) => this.#welcome(welcome, seat),
			hear: (event) => this.#hear(event),
			lost: (cause) => this.#change("lost", this.trouble ?? cause),
			gaveUp: (cause) => this.#change("gaveUp", cause),
			ended: (cause) => this.#change("end", this.kicks.explain(cause)),
		});
	}

	get online() {
		return this.state === "seated";
	}

	get ended() {
		return this.state === "ended";
	}

	get isInAnotherTab() {
		return this.ended && ["seat_in_use", "replaced"].includes(this.trouble?.code ?? "");
	}

	get review() {
		return this.reviews.last;
	}

	get canPick() {
		return this.online && Boolean(this.view?.canPick) && !this.story.chronicle.call;
	}

	/** The call that the server has not confirmed yet. */
	get sending() {
		return this.view?.pick ? undefined : this.story.chronicle.call;
	}

	/** Your part in the last reveal, if you saw it. */
	get lastRound() {
		const last = this.story.chronicle.rounds.at(-1);
		return last?.round === this.view?.lastReveal?.round ? last : undefined;
	}

	get inCharge() {
		return this.online && Boolean(this.view?.isHost);
	}

	get secondsLeft() {
		return Math.ceil((this.view?.clocks(performance.now()).roundMs ?? 0) / 1000);
	}

	/** @param {Request} request */
	send(request) {
		this.connection.send(request);
	}

	/** @param {import("./board.js").Place} place @param {boolean} mine */
	pick({ row, col }, mine) {
		if (!this.canPick || !this.view?.isHidden(row, col)) return;
		const { match, round, you } = this.view;
		this.story.chronicle.call = { round, row, col, mine, score: you.score };
		this.lostCall = this.toast = null;
		this.hasCalled = true;
		this.send({ type: "pick", id: round, match, round, row, col, mine });
	}

	/** @param {(words: Words) => Line} toast */
	say(toast) {
		this.toast = toast;
		this.#after("toast", TOAST_MS, () => (this.toast = null));
		this.#changed();
	}

	/** After a sleep or a change of network, or when its player asks, it finds out at once whether the seat stands. */
	wake() {
		if (this.ended) return;
		this.connection.wake();
		this.#change("retry", this.trouble);
	}

	leave() {
		this.connection.leave();
		this.#change("end", { code: "left" });
	}

	/** @param {Change} change @param {Trouble | null} trouble */
	#change(change, trouble) {
		this.state = CHANGES[this.state][change] ?? this.state;
		this.trouble = trouble;
		if (this.ended) {
			for (const timer of Object.values(this.#timers)) clearTimeout(timer);
			this.toast = null;
		}
		this.#changed();
	}

	/** @param {ServerEvent & {type: "welcome"}} welcome @param {import("./connection.js").Seating} seat */
	#welcome(welcome, seat) {
		this.#folding = new RoomView(welcome);
		this.lostCall = null;
		if (this.trouble?.code === "shutdown") this.notices.dismiss();
		if (seat === "first" || seat === "renewed") {
			this.story = new Story();
			this.reviews.last = null;
		}
		// A member's total outlasts their seat, so they need not hear that this is another.
		if (seat === "renewed" && !welcome.you.total)
			this.say((words) => ({ text: explain(words, { code: "bad_token" }) }));
		else if (seat !== "first" && (seat !== "resumed" || this.trouble)) {
			this.say(({ _ }) => ({ text: _("You are back in your seat."), tone: "good" }));
		}
	}

	/** @param {ServerEvent} event */
	#hear(event) {
		const view = this.#folding;
		if (!view) return;
		view.apply(event, performance.now());
		this.story.hear(event, view);
		this.hasCalled ||= Boolean(view.pick ?? this.story.chronicle.rounds.at(-1)?.cell);
		this.#follow(event, view);
		const jobs = [this.reviews, this.odds, this.notices, this.kicks, this.crowd, this.totals];
		for (const job of jobs) job.hear(event, view);
		for (const listener of this.listeners) listener(event);
		this.#changed();
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	#follow(event, view) {
		switch (event.type) {
			case "ready":
				this.story.remind(view);
				this.view = view;
				this.#change("ready", null);
				this.#settleCall(view);
				break;
			case "match":
				if (view === this.view) this.toast = null;
				this.justRevealed = false;
				break;
			case "round":
			case "standings":
				if (view === this.view) this.#settleCall(view);
				break;
			case "reveal":
				this.justRevealed = true;
				this.#after("fresh", FRESH_MS, () => (this.justRevealed = false));
				if (view.canPick && !view.you.idle) this.#tellLastRound();
				break;
			case "outcome":
				this.#tellLastRound();
				break;
			case "error":
				this.#refused(event);
				break;
		}
		if (["round", "hold", "countdown", "paused"].includes(event.type)) this.#tick(view);
	}

	/** @param {RoomView} view */
	#settleCall(view) {
		const call = this.story.settle(view);
		this.lostCall = call?.isOpen ? call : null;
		if (call?.isOpen) this.toast = null;
		else if (call) this.say((words) => unscoredNews(words, cellName(call.row, call.col), call.delta));
	}

	/** @param {ServerEvent & {type: "error"}} error */
	#refused(error) {
		const { chronicle } = this.story;
		// Nobody asked for these by hand.
		if (error.request === "get_odds" && error.code === "no_match") return;
		if (error.request === "get_review" && !this.reviews.wanted) return;
		if (error.request === "pick") {
			if (error.id !== chronicle.call?.round) return; // Its player has been told that it did not count.
			chronicle.call = undefined;
		}
		this.say((words) => ({ text: explain(words, error), tone: "bad" }));
	}

	#tellLastRound() {
		const own = this.story.chronicle.rounds.at(-1);
		if (own) this.say((words) => outcomeNews(words, own));
	}

	/** Wakes as each second of the countdown passes. @param {RoomView} view */
	#tick(view) {
		const leftMs = (view.phase === "lobby" ? (view.startsAt ?? 0) : view.revealAt) - performance.now();
		if (leftMs <= 0 || view.pause) return;
		this.crowd.listPager.refresh();
		this.#after("clock", (leftMs % 1000) + 1, () => this.#tick(view));
	}

	/** @param {"toast" | "fresh" | "clock"} timer @param {number} ms @param {() => unknown} act */
	#after(timer, ms, act) {
		clearTimeout(this.#timers[timer]);
		this.#timers[timer] = setTimeout(() => {
			act();
			this.#changed();
		}, ms);
	}
}
