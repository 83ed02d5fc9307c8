// The players that a broadcast leaves out, fetched a page at a time.

/** @import { Players, Request } from "./messages.js" */

export const PAGE = 100; // The first page is the listed players, who need no fetching.

export class Pager {
	offset = 0;
	#page = /** @type {Players | null} */ (null);
	#order;
	#send;

	/** @param {"list" | "rank"} order @param {(request: Request) => void} send */
	constructor(order, send) {
		this.#order = order;
		this.#send = send;
	}

	/** Null on the first page. While a later one is on its way, the one before it stays. */
	get page() {
		return this.offset ? this.#page : null;
	}

	/** @param {number} offset */
	turnTo(offset) {
		this.offset = offset;
		this.refresh();
	}

	/** Nobody tells us when an unlisted player changes. */
	refresh() {
		if (!this.offset) this.#page = null;
		else this.#send({ type: "list_players", order: this.#order, offset: this.offset, limit: PAGE });
	}

	/** @param {Players} page */
	hear(page) {
		if (page.order !== this.#order || page.offset !== this.offset) return;
		this.#page = page;
		if (!page.players.length) this.turnTo(this.offset - PAGE); // The room has shrunk.
	}
}
