// One stay in a room, from knocking to leaving: its connection, and all that its news adds up to.

/** @import { Ticket } from "./connection.js" */
/** @import { Words } from "./language.js" */
/** @import { Kicked, Notice, Odds, Player, Request, ServerEvent, Trouble } from "./messages.js" */
import { Connection } from "./connection.js";
import { explain } from "./explain.js";
import { kickNews, outcomeNews } from "./narration.js";
import { Pager } from "./pager.js";
import { Story } from "./story.js";
import { RoomView } from "./view.js";

/** @typedef {{text: string, tone?: "good" | "bad" | "gold"}} Line */

const TOAST_MS = 4_000;
const FRESH_MS = 2_500;
const LEADERS = 20;

export class Visit {
	/** Null until the room's state has arrived. */
	view = /** @type {RoomView | null} */ (null);
	/** Why the connection is being made again, or why it has ended. */
	trouble = /** @type {Trouble | null} */ (null);
	ended = false;
	notice = /** @type {Notice | null} */ (null);
	/** A function, so that it follows a change of language. */
	toast = /** @type {((words: Words) => Line) | null} */ (null);
	justRevealed = false;
	wantsOdds = false;
	odds = /** @type {Odds | null} */ (null);
	review = /** @type {import("./review-types.js").Review | null} */ (null);
	banReach = /** @type {{player: number, others: number} | null} */ (null);
	/** The best of a room that is too big to list. */
	leaders = /** @type {Player[]} */ ([]);
	listPager = new Pager("list", (request) => this.send(request));
	rankPager = new Pager("rank", (request) => this.send(request));
	/** Each hears every event, once the view has it. @type {Set<(event: ServerEvent) => void>} */
	listeners = new Set();
	#folding = /** @type {RoomView | null} */ (null);
	#lastKick = /** @type {Kicked | null} */ (null);
	#pickOnItsWay = false;
	#timers = { toast: 0, fresh: 0, clock: 0 };
	#token;
	#changed;

	/** @param {import("./storage.js").Seat} seat @param {() => void} changed */
	constructor({ ticket, story }, changed) {
		this.story = new Story(story);
		this.#token = ticket.token;
		this.#changed = changed;
		this.connection = new Connection(ticket, {
			hear: (event) => this.#hear(event),
			interrupted: (cause) => this.#interrupted(cause),
			ended: (cause) => this.#end(cause),
		});
	}

	get online() {
		return this.connection.online && this.view === this.#folding;
	}

	get canPick() {
		return this.online && Boolean(this.view?.canPick) && !this.#pickOnItsWay;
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
		this.#pickOnItsWay = true;
		this.send({ type: "pick", match: this.view.match, round: this.view.round, row, col, mine });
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
		this.#react(event, view);
		for (const listener of this.listeners) listener(event);
		this.#changed();
	}

	/** The old view stays on show until the new one is whole, which the pong tells. @param {ServerEvent & {type: "welcome"}} welcome */
	#welcome(welcome) {
		this.#folding = new RoomView(welcome);
		this.send({ type: "ping" });
		if (this.#token && this.#token !== welcome.token) {
			this.story = new Story();
			this.say((words) => ({ text: explain(words, { code: "bad_token" }) }));
		} else if (this.trouble) {
			this.say(({ _ }) => ({ text: _("You are back in your seat."), tone: "good" }));
		}
		this.#token = welcome.token;
		this.trouble = null;
		if (this.notice?.code === "draining") this.notice = null;
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	#react(event, view) {
		switch (event.type) {
			case "pong":
				this.view = view;
				break;
			case "round":
				this.#pickOnItsWay = false;
				this.odds = this.review = null;
				this.#askForOdds();
				this.#tick(view);
				if (view.total > view.listed.length)
					this.send({ type: "list_players", order: "rank", offset: 0, limit: LEADERS });
				break;
			case "hold":
				this.#tick(view);
				break;
			case "reveal":
				this.justRevealed = true;
				this.#after("fresh", FRESH_MS, () => (this.justRevealed = false));
				if (view.canPick) this.say(({ _ }) => ({ text: _("You missed that round: no pick, no points.") }));
				break;
			case "outcome": {
				const { pick, lastReveal } = view;
				if (pick && lastReveal) this.say((words) => outcomeNews(words, event, pick, lastReveal));
				break;
			}
			case "standings":
				if (event.match !== this.review?.match) this.review = null;
				this.rankPager.turnTo(0);
				break;
			case "roster":
				this.listPager.refresh();
				break;
			case "players":
				if (event.order === "rank" && !event.offset) this.leaders = event.players;
				this.listPager.hear(event);
				this.rankPager.hear(event);
				break;
			case "odds":
				this.odds = event;
				if (!event.percents) {
					this.say(({ _ }) => ({ text: _("No odds for this move: they take too long to work out.") }));
				}
				break;
			case "review":
				this.review = event;
				this.toast = null;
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
				break;
			case "error":
				if (event.request === "get_odds" && event.code === "no_match") break;
				if (event.request === "pick") this.#pickOnItsWay = false;
				this.say((words) => ({ text: explain(words, event), tone: "bad" }));
				break;
		}
	}

	#askForOdds() {
		if (this.wantsOdds && this.#folding?.settings?.odds && !this.odds) this.send({ type: "get_odds" });
	}

	/** Wakes as each second of the countdown passes. @param {RoomView} view */
	#tick(view) {
		const leftMs = view.revealAt - performance.now();
		if (view.phase === "lobby" || leftMs <= 0) return;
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
		const byOperator = cause.code === "kicked" && kick?.player === this.view?.you.id && !kick?.by;
		this.trouble = byOperator ? { code: "removed" } : cause;
		this.toast = null;
		this.ended = true;
		this.#changed();
	}
}
