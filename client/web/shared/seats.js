// The seats that this browser holds, kept so that a reload or a closed tab loses none.
//
// Each seat is stored twice: for its tab in sessionStorage, and for any later tab in localStorage, because
// every scan of a code opens a new tab. Two open tabs must stay two players, so a page marks its seat as held
// until it unloads. A tab that is killed never unloads, so whoever finds a held seat asks the open tabs, and
// takes it if none answers.

import { read, write } from "./storage.js";

/**
 * @typedef {object} Seat
 * @property {import("./connection.js").Ticket} ticket
 * @property {import("./story.js").Chronicle} [story]
 * @property {boolean} [odds]
 * @property {boolean} [held]
 * @property {boolean} [left] Its player chose to leave, though the server may not have heard.
 * @property {number} [savedAt]
 */

const ROLL_CALL_MS = 1_000;
const KEPT_MS = 86_400_000;

export class Seats {
	// Several servers may share an origin, each under its own sub-path.
	#key = `minepot ${new URL("./", location.href).pathname}`;
	#otherTabs = new BroadcastChannel(this.#key);
	#token = /** @type {string | undefined} */ (undefined);

	constructor() {
		this.#otherTabs.addEventListener("message", ({ data }) => {
			if (this.#token && data.whoHolds === this.#token) this.#otherTabs.postMessage({ held: this.#token });
		});
	}

	/** The seat that this tab had before a reload. A duplicated tab has a copy of another's. @param {string} room */
	ofThisTab(room) {
		const seat = read("sessionStorage", this.#key);
		if (seat?.ticket?.room !== room) return null;
		return this.#firstFree([read("localStorage", `${this.#key} ${seat.ticket.token}`) ?? seat]);
	}

	/** The latest seat of a tab that has gone. @param {(seat: Seat) => boolean} suits */
	ofAnyTab(suits) {
		/** @type {Required<Seat>[]} */
		const seats = [];
		for (const key of storedKeys().filter((key) => key.startsWith(`${this.#key} `))) {
			const seat = read("localStorage", key);
			if (Date.now() - seat?.savedAt > KEPT_MS) write("localStorage", key, null);
			else if (seat?.ticket && suits(seat)) seats.push(seat);
		}
		return this.#firstFree(seats.sort((a, b) => b.savedAt - a.savedAt));
	}

	/** The password is left out. @param {Seat} seat */
	save(seat) {
		const { token } = seat.ticket;
		if (token !== this.#token) this.forget();
		const stored = { ...seat, ticket: { ...seat.ticket, password: undefined }, savedAt: Date.now() };
		write("localStorage", `${this.#key} ${token}`, stored);
		write("sessionStorage", this.#key, seat.left ? null : stored);
		this.#token = seat.left ? undefined : token;
	}

	forget() {
		if (this.#token) write("localStorage", `${this.#key} ${this.#token}`, null);
		write("sessionStorage", this.#key, null);
		this.#token = undefined;
	}

	/** @param {Seat[]} seats */
	async #firstFree(seats) {
		const taken = await Promise.all(seats.map((seat) => seat.held && this.#heldElsewhere(seat.ticket.token)));
		return seats.find((_seat, index) => !taken[index]) ?? null;
	}

	/** @param {string} [token] */
	#heldElsewhere(token) {
		return new Promise((resolve) => {
			this.#otherTabs.addEventListener("message", ({ data }) => {
				if (data.held === token) resolve(true);
			});
			this.#otherTabs.postMessage({ whoHolds: token });
			setTimeout(resolve, ROLL_CALL_MS, false);
		});
	}
}

function storedKeys() {
	try {
		return Object.keys(localStorage);
	} catch {
		return []; // The browser blocks storage.
	}
}
