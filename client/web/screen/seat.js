// How the big screen asks for its seat.
//
// A presenter is a member, so with the host link each of its tabs is an owner. Without that link only the seat holds
// its place in the order of hosts. So the token outlasts the tab, and a later tab asks for that seat if it is free.

/** @import { Ticket } from "../shared/connection.js" */
import { roomLink } from "../shared/connection.js";
import { keyOf, takeHostKey } from "../shared/keys.js";
import { read, write } from "../shared/storage.js";

const MEMBER = "the big screen's presenter"; // longer than any nickname, whose keys are kept beside it

export class ScreenSeat {
	#room = location.pathname.split("/").pop()?.toLowerCase() || "main";
	#item = `minepot screen ${new URL(roomLink(this.#room)).pathname}`;
	#hasNewHostKey = takeHostKey();
	/** Another tab has the seat, and keeps the claim to it. */
	isSecondTab = false;

	constructor() {
		// The key has left the address, which must still lead to the controls after a reload.
		if (this.#hasNewHostKey) history.replaceState(null, "", "?screen=host");
		this.presenter = new URLSearchParams(location.search.toLowerCase()).get("screen") === "host";
	}

	/** What the page asks for as it loads. @param {string} name @returns {Ticket} */
	firstTicket(name) {
		const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
		const own = arrival?.type === "reload" ? read("sessionStorage", this.#ownItem) : null;
		const { token, locked } = own ?? (this.presenter ? read("localStorage", this.#item) : null) ?? {};
		// The server reads no host key beside a token.
		return { ...this.newTicket(name), ...(!this.#hasNewHostKey && token && { token, locked, if_free: !own }) };
	}

	/** One that only watches is no member, or it could come to own a room for which it has no controls. @param {string} name @returns {Ticket} */
	newTicket(name) {
		const who = this.presenter ? { presenter: true, key: keyOf(MEMBER) } : { anonymous: true };
		return { room: this.#room, name, spectator: true, progress: true, ...who };
	}

	/** @param {Ticket} ticket */
	keep({ token, locked }) {
		write("sessionStorage", this.#ownItem, { token, locked });
		if (this.presenter && !this.isSecondTab) write("localStorage", this.#item, { token, locked });
	}

	get #ownItem() {
		return this.presenter ? `${this.#item} host` : this.#item;
	}
}
