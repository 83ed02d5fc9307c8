// What the browser keeps: preferences for every tab, and a seat for this one.

/**
 * @typedef {{name?: string, language?: string, theme?: string, alerts?: boolean, sounds?: boolean}} Preferences
 * @typedef {{ticket: import("./connection.js").Ticket, story?: import("./story.js").Chronicle}} Seat
 */

const VERSION = 1;
const ROLL_CALL_MS = 1_000;

/** @returns {Preferences} */
export function loadPreferences() {
	return read("localStorage", "minepot") ?? {};
}

/** @param {Preferences} changes */
export function savePreferences(changes) {
	write("localStorage", "minepot", { ...loadPreferences(), ...changes });
}

/**
 * This tab's seat. A duplicated tab starts with a copy of it, and must not take it from the original.
 * So a page lets go of its seat as it unloads, and one that finds a seat still held asks the other tabs.
 */
export class TabSeat {
	// Several servers may share an origin, each under its own sub-path.
	#key = `minepot ${new URL("./", location.href).pathname}`;
	#otherTabs = new BroadcastChannel(this.#key);
	#token = /** @type {string | undefined} */ (undefined);

	constructor() {
		this.#otherTabs.addEventListener("message", ({ data }) => {
			if (this.#token && data.whoHolds === this.#token) this.#otherTabs.postMessage({ held: this.#token });
		});
	}

	/** @param {string} room @returns {Promise<Seat | null>} */
	async claim(room) {
		const seat = read("sessionStorage", this.#key);
		if (seat?.ticket?.room !== room) return null;
		if (seat.held && (await this.#heldElsewhere(seat.ticket.token))) {
			this.forget();
			return null;
		}
		return seat;
	}

	/** The password is left out. @param {Seat} seat @param {{held: boolean}} state */
	save({ ticket, story }, { held }) {
		this.#token = ticket.token;
		write("sessionStorage", this.#key, { ticket: { ...ticket, password: undefined }, story, held });
	}

	forget() {
		this.#token = undefined;
		write("sessionStorage", this.#key, {});
	}

	/** No answer means that the browser discarded this very tab. @param {string} token */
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

/** @param {"localStorage" | "sessionStorage"} store @param {string} key */
export function read(store, key) {
	try {
		const stored = JSON.parse(window[store].getItem(key) ?? "{}");
		return stored.version === VERSION ? stored : null;
	} catch {
		return null; // A browser that blocks cookies refuses storage too. The game works without it.
	}
}

/** @param {"localStorage" | "sessionStorage"} store @param {string} key @param {object} value */
export function write(store, key, value) {
	try {
		window[store].setItem(key, JSON.stringify({ ...value, version: VERSION }));
	} catch {
		// As in `read`.
	}
}
