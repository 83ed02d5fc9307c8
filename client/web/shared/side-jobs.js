// What a visit follows beside its seat and its calls: the review, the odds, the server's notices, and kicks.

/** @import { BanReach, Kicked, Notice, ServerEvent } from "./messages.js" */
/** @import { Trouble } from "./connection.js" */
/** @import { RoomView } from "./view.js" */
import { kickNews } from "./narration.js";
import { PAGE } from "./pager.js";

/**
 * @typedef {(words: Words) => {text: string}} Toast
 * @typedef {{toast: Toast | null, say(toast: Toast): void, send(request: import("./messages.js").Request): void}} Voice
 *   As much of a visit as these need.
 */

const REMOVED_SHOWN = 5;

/** @type {Toast} */
const workingOut = ({ _ }) => ({ text: _("Working out the review…") });
/** @type {Toast} */
const madeWay = ({ _ }) => ({ text: _("The next match has started, so the review has closed.") });

export class Reviews {
	last = /** @type {import("./messages.js").Review | null} */ (null);
	wanted = false;
	#visit;

	/** @param {Voice} visit */
	constructor(visit) {
		this.#visit = visit;
	}

	open() {
		this.wanted = true;
		if (this.last) return;
		this.#visit.send({ type: "get_review" });
		this.#visit.say(workingOut);
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	hear(event, { phase, standings }) {
		if (event.type === "review") {
			this.last = event;
			if (this.#visit.toast === workingOut) this.#visit.toast = null;
		} else if (event.type === "match" || (event.type === "error" && event.request === "get_review")) {
			if (event.type === "match" && this.wanted && this.last) this.#visit.say(madeWay);
			this.wanted = false;
			this.last = null;
		} else if (phase === "lobby" && ["standings", "ready", "totals_changed"].includes(event.type)) {
			// The totals change when the host erases or renames someone, and so does the review.
			if (event.type === "totals_changed" || (standings && standings.match !== this.last?.match)) this.last = null;
			// The awards are in the review, which is too large to send to a whole crowd unasked.
			const mayHaveAward = standings?.you && standings.total <= PAGE;
			if (!this.last && (mayHaveAward || this.wanted)) this.#visit.send({ type: "get_review" });
		}
	}
}

export class Odds {
	wanted = false;
	#answer = /** @type {import("./messages.js").Odds | null} */ (null);
	#visit;

	/** @param {Voice} visit */
	constructor(visit) {
		this.#visit = visit;
	}

	/** The chances to show on the board, if any. */
	get percents() {
		return this.wanted ? this.#answer?.percents : null;
	}

	/** @param {RoomView} view */
	toggle(view) {
		this.wanted = !this.wanted;
		this.#ask(view);
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	hear(event, view) {
		if (event.type === "round") {
			this.#answer = null;
			this.#ask(view);
		} else if (event.type === "odds") {
			this.#answer = event;
			if (event.percents) return;
			this.#visit.say(({ _ }) => ({ text: _("No odds for this move: they take too long to work out.") }));
		}
	}

	/** @param {RoomView} view */
	#ask({ settings }) {
		if (this.wanted && settings?.odds && !this.#answer) this.#visit.send({ type: "get_odds" });
	}
}

export class Notices {
	shown = /** @type {Notice | null} */ (null);
	draining = false;

	dismiss() {
		this.shown = null;
	}

	/** @param {ServerEvent} event */
	hear(event) {
		if (event.type === "notice") {
			this.shown = event;
			if (event.code?.startsWith("drain")) this.draining = event.code === "draining";
		} else if (event.type === "welcome" && this.draining) {
			// A server that still drains says so again.
			this.draining = false;
			this.dismiss();
		}
	}
}

export class Kicks {
	/** The names of the latest who were kicked, by id, and null for one who was erased. @type {Map<number, string | null>} */
	removed = new Map();
	banReach = /** @type {BanReach | null} */ (null);
	#seat = 0;
	#own = /** @type {Kicked | null} */ (null);
	#visit;

	/** @param {Voice} visit */
	constructor(visit) {
		this.#visit = visit;
	}

	/** @param {ServerEvent} event @param {RoomView} view */
	hear(event, view) {
		if (event.type === "ban_reach") this.banReach = event;
		if (event.type === "welcome" && view.you.id !== this.#seat) this.removed.clear(); // The room may be a new one.
		this.#seat = view.you.id;
		if (event.type !== "kicked") return;
		const wasListed = this.removed.delete(event.player);
		if (!event.erased) this.removed.set(event.player, event.name);
		else if (!wasListed && !event.banned) this.removed.set(event.player, null);
		this.removed = new Map([...this.removed].slice(-REMOVED_SHOWN));
		if (event.player === view.you.id) this.#own = event;
		this.#visit.say((words) => kickNews(words, event));
	}

	/** A goodbye does not say who sent you away, but the kick before it did. @param {Trouble} bye @returns {Trouble} */
	explain(bye) {
		const kick = this.#own;
		if (kick?.banned) return { ...bye, code: "banned", detail: kick.by ? "by_host" : "by_operator" };
		return kick && !kick.by ? { code: "removed" } : bye;
	}
}
