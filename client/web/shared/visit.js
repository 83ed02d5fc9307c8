// One stay in a room, from joining to leaving: its connection, and all that its news adds up to.
//
// A welcome starts a new view, and the room's state follows with nothing to mark its end. So a ping goes out
// after each welcome, and the old view stays on show until the pong. Only then, and whenever a round opens or a
// match ends, is the story asked what became of a call that has had no outcome.
// It mirrors `RoomSession` in client/room/session.py.

/** @import { Words } from "./language.js" */
/** @import { BanReach, Kicked, Notice, Odds, Player, Request, ServerEvent, Trouble } from "./messages.js" */
import { cellName } from "./cells.js";
import { Connection } from "./connection.js";
import { explain } from "./explain.js";
import { kickNews, outcomeNews, unscoredNews } from "./narration.js";
import { PAGE, Pager } from "./pager.js";
import { Story } from "./story.js";
import { RoomView } from "./view.js";

/**
 * @typedef {{text: string, tone?: "good" | "bad" | "gold"}} Line
 * @typedef {"tell" | "join" | "end"} IfGone What to do if the seat that a visit began with has gone: join afresh
 *   and say so, join afresh in silence, or end.
 */

const TOAST_MS = 4_000;
const FRESH_MS = 2_500;
const LEADERS = 20;
export const IDLE_ROUNDS = 2;

export class Visit {
	/** Null until the room's state has arrived. */
	view = /** @type {RoomView | null} */ (null);
	/** Why the connection is being made again, or why it has ended. */
	trouble = /** @type {Trouble | null} */ (null);
	ended = false;
	notice = /** @type {Notice | null} */ (null);
	draining = false;
	/** A function, so that it follows a change of language. */
	toast = /** @type {((words: Words) => Line) | null} */ (null);
	justRevealed = false;
	hasCalled = false;
	/** A call that never reached the server, in a round that is still open. */
	lostCall = /** @type {import("./board.js").Place | null} */ (null);
	wantsReview = false;
	wantsOdds = false;
	odds = /** @type {Odds | null} */ (null);
	review = /** @type {import("./review-types.js").Review | null} */ (null);
	banReach = /** @type {BanReach | null} */ (null);
	/** The best of a room that is too big to list. */
	leaders = /** @type {Player[]} */ ([]);
	listPager = new Pager("list", (request) => this.send(request));
	rankPager = new Pager("rank", (request) => this.send(request));
	/** Each hears every event, once the view has it. @type {Set<(event: ServerEvent) => void>} */
	listeners = new Set();
	#folding = /** @type {RoomView | null} */ (null);
	#lastKick = /** @type {Kicked | null} */ (null);
	#isNewSeat = false;
	#isFirstHost = false;
	#timers = { toast: 0, fresh: 0, clock: 0 };
	#token;
	#ifGone;
	#changed;

	/** @param {import("./seats.js").Seat} seat @param {() => void} changed @param {IfGone} ifGone */
	constructor({ ticket, story }, changed, ifGone = "tell") {
		this.story = new Story(story);
		this.#token = ticket.token;
		this.#ifGone = ifGone;
		this.#changed = changed;
		this.connection = new Connection(ticket, {
			hear: (event) => this.#hear(event),
			interrupted: (cause) => this.#interrupted(cause),
			ended: (cause) => this.#end(cause),
			seatGone: () => this.#ifGone === "end" && this.leave(),
		});
	}

	get online() {
		return this.connection.online && this.view === this.#folding;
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
		return Math.max(Math.ceil(((this.view?.revealAt ?? 0) - performance.now()) / 1000), 0);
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

	openReview() {
		this.wantsReview = true;
		if (this.review) return;
		this.send({ type: "get_review" });
		this.say(workingOut);
	}

	toggleOdds() {
		this.wantsOdds = !this.wantsOdds;
		this.#askForOdds();
	}

	dismissNotice() {
		this.notice = null;
	}

	/** @param {(words: Words) => Line} toast */
	say(toast) {
		this.toast = toast;
		this.#after("toast", TOAST_MS, () => (this.toast = null));
		this.#changed();
	}

	leave() {
		this.connection.leave();
		this.#end({ code: "left" });
	}

	/** @param {ServerEvent} event */
	#hear(event) {
		if (event.type === "welcome") this.#welcome(event);
		const view = this.#folding;
		if (!view) return;
		view.apply(event, performance.now());
		this.story.hear(event, view);
		this.hasCalled ||= Boolean(view.pick ?? this.story.chronicle.rounds.at(-1)?.cell);
		this.#followMatch(event, view);
		this.#followRoom(event, view);
		for (const listener of this.listeners) listener(event);
		this.#changed();
	}

	/** @param {ServerEvent & {type: "welcome"}} welcome */
	#welcome(welcome) {
		this.#folding = new RoomView(welcome);
		this.send({ type: "ping" });
		this.#isNewSeat = this.#token !== welcome.token;
		if (this.#isNewSeat) {
			this.story = new Story();
			this.review = null;
			if (this.#token && this.#ifGone === "tell")
				this.say((words) => ({ text: explain(words, { code: "bad_token" }) }));
		} else if (this.trouble || this.#ifGone !== "tell") {
			this.say(({ _ }) => ({ text: _("You are back in your seat."), tone: "good" }));
		}
		this.#token = welcome.token;
		this.#ifGone = "tell";
		// A server that still drains says so again.
		if (this.draining || this.trouble?.code === "shutdown") this.notice = null;
		this.draining = false;
		this.trouble = this.lostCall = null;
	}

	/** @param {RoomView} view It has just become whole. */
	#arrive(view) {
		const old = this.#isNewSeat ? null : this.view;
		// The server does not send the last reveal again.
		if (old?.match === view.match && old.lastReveal?.round === view.round - 1 && !view.lastReveal) {
			Object.assign(view, { lastReveal: old.lastReveal, lastOutcome: old.lastOutcome });
		}
		this.view = view;
		const hasCompany = view.players.slice(1).some(({ bot, role }) => !bot && role !== "spectator");
		if (this.#isNewSeat) this.#isFirstHost = view.isHost && !hasCompany;
		this.#catchUp(view);
	}

	/** Does what is due once a round has opened, a match has ended or the seat is back. @param {RoomView} view */
	#catchUp(view) {
		if (view !== this.view) return;
		const call = this.story.settle(view);
		this.lostCall = call?.isOpen ? call : null;
		if (call?.isOpen) this.toast = null;
		else if (call) this.say((words) => unscoredNews(words, cellName(call.row, call.col), call.delta));
		if (view.phase !== "lobby") return;
		if (this.#isFirstHost && view.isHost && !view.settings?.idle_rounds) {
			this.send({ type: "configure", idle_rounds: IDLE_ROUNDS });
		}
		this.#isFirstHost = false;
		// The awards are in the review, which is too large to send to a whole crowd unasked.
		const mayHaveAward = view.standings?.you && view.standings.total <= PAGE;
		if (!this.review && (mayHaveAward || this.wantsReview)) this.send({ type: "get_review" });
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	#followMatch(event, view) {
		switch (event.type) {
			case "match":
				if (view === this.view) this.toast = null;
				this.justRevealed = this.wantsReview = false;
				this.leaders = [];
				break;
			case "round":
				this.odds = this.review = null;
				this.#catchUp(view);
				this.#askForOdds();
				this.#tick(view);
				if (event.round > 1 && view.total > view.listed.length) {
					this.send({ type: "list_players", order: "rank", offset: 0, limit: LEADERS });
				}
				break;
			case "countdown":
			case "hold":
				this.#tick(view);
				break;
			case "reveal":
				this.justRevealed = true;
				this.#after("fresh", FRESH_MS, () => (this.justRevealed = false));
				if (view.canPick && !view.you.idle) this.#tellLastRound();
				break;
			case "outcome":
				this.#tellLastRound();
				break;
			case "standings":
				if (event.match !== this.review?.match) this.review = null;
				this.rankPager.turnTo(0);
				this.#catchUp(view);
				break;
			case "odds":
				this.odds = event;
				if (!event.percents) {
					this.say(({ _ }) => ({ text: _("No odds for this move: they take too long to work out.") }));
				}
				break;
			case "review":
				this.review = event;
				if (this.toast === workingOut) this.toast = null;
				break;
		}
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	#followRoom(event, view) {
		switch (event.type) {
			case "pong":
				if (view !== this.view) this.#arrive(view);
				break;
			case "roster":
				this.listPager.refresh();
				break;
			case "players":
				if (event.order === "rank" && !event.offset) this.leaders = event.players;
				this.listPager.hear(event);
				this.rankPager.hear(event);
				break;
			case "ban_reach":
				this.banReach = event;
				break;
			case "kicked":
				this.#lastKick = event;
				this.say((words) => kickNews(words, event));
				break;
			case "notice":
				this.notice = event;
				if (event.code?.startsWith("drain")) this.draining = event.code === "draining";
				break;
			case "error":
				this.#refused(event);
				break;
		}
	}

	/** @param {ServerEvent & {type: "error"}} error */
	#refused(error) {
		const { chronicle } = this.story;
		if (error.request === "get_odds" && error.code === "no_match") return;
		if (error.request === "get_review") {
			if (!this.wantsReview) return;
			this.wantsReview = false;
		}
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

	#askForOdds() {
		if (this.wantsOdds && this.#folding?.settings?.odds && !this.odds) this.send({ type: "get_odds" });
	}

	/** Wakes as each second of the countdown passes. @param {RoomView} view */
	#tick(view) {
		const leftMs = (view.phase === "lobby" ? (view.startsAt ?? 0) : view.revealAt) - performance.now();
		if (leftMs <= 0) return;
		this.listPager.refresh();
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

	/** @param {Trouble} cause */
	#interrupted(cause) {
		this.trouble ??= cause;
		this.#changed();
	}

	/** @param {Trouble} cause */
	#end(cause) {
		for (const timer of Object.values(this.#timers)) clearTimeout(timer);
		const kick = this.#lastKick;
		this.trouble = cause;
		if (["kicked", "banned"].includes(cause.code) && kick && kick.player === this.view?.you.id) {
			if (kick.banned) this.trouble = { ...cause, code: "banned", detail: kick.by ? "by_host" : "by_operator" };
			else if (!kick.by) this.trouble = { code: "removed" };
		}
		this.toast = null;
		this.ended = true;
		this.#changed();
	}
}

/** @param {Words} words */
function workingOut({ _ }) {
	return { text: _("Working out the review…") };
}
