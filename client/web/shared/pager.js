// The players that a broadcast leaves out, fetched a page at a time.

/** @import { Player, Players, Request, ServerEvent } from "./messages.js" */

export const PAGE = 100; // The first page is the listed players, who need no fetching.
const LEADERS = 20;

/** What a visit knows of a room that is too big to list. */
export class Crowd {
	leaders = /** @type {Player[]} */ ([]);
	#send;

	/** @param {(request: Request) => void} send */
	constructor(send) {
		this.#send = send;
		this.listPager = new Pager("list", send);
		this.rankPager = new Pager("rank", send);
	}

	/** @param {ServerEvent} event @param {import("./view.js").RoomView} view */
	hear(event, view) {
		if (event.type === "match") this.leaders = [];
		else if (event.type === "standings") this.rankPager.turnTo(0);
		else if (event.type === "roster") this.listPager.refresh();
		else if (event.type === "round" && event.round > 1 && view.total > view.listed.length) {
			this.#send({ type: "list_players", order: "rank", offset: 0, limit: LEADERS });
		} else if (event.type === "players") {
			if (event.order === "rank" && !event.offset) this.leaders = event.players;
			this.listPager.hear(event);
			this.rankPager.hear(event);
		}
	}
}

export class Pager {
	offset = 0;
	/** Null on the first page. While a later one is on its way, the one before it stays. */
	page = /** @type {Players | null} */ (null);
	#order;
	#send;

	/** @param {"list" | "rank"} order @param {(request: Request) => void} send */
	constructor(order, send) {
		this.#order = order;
		this.#send = send;
	}

	/** @param {number} offset */
	turnTo(offset) {
		this.offset = offset;
		this.refresh();
	}

	/** Nobody tells us when an unlisted player changes. */
	refresh() {
		if (!this.offset) this.page = null;
		else this.#send({ type: "list_players", order: this.#order, offset: this.offset, limit: PAGE });
	}

	/** @param {Players} page */
	hear(page) {
		if (!this.offset || page.order !== this.#order || page.offset !== this.offset) return;
		this.page = page;
		if (!page.players.length) this.turnTo(this.offset - PAGE); // The room has shrunk.
	}
}
