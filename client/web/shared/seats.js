// The seats that this browser has had, kept so that a reload or a closed tab loses none.
//
// Each seat is stored twice: for its tab in sessionStorage, and for any later tab in localStorage, because every
// scan of a code opens a new tab. Only a tab that reloads keeps the token. Any other asks for the seat by its
// member's key, and only if it is free, so the server decides whether another tab still plays it.

import { ofThisServer, read, write } from "./storage.js";

/**
 * @typedef {object} Seat
 * @property {import("./connection.js").Ticket} ticket
 * @property {import("./story.js").Chronicle} [story]
 * @property {boolean} [odds] Whether the odds are on show.
 */

const KEPT_MS = 6 * 3_600_000; // as long as an evening outlasts its last guest

/** The seat that a page asks for as it loads, if any. @param {string} room @param {boolean} hasNewHostKey @returns {Seat | null} */
export function seatToResume(room, hasNewHostKey) {
	const stored = read("sessionStorage", ofThisServer());
	const own = stored?.ticket?.room === room ? stored : null;
	const seat = own ?? latestSeat(room);
	if (!seat) return null;
	// A duplicated tab has a copy of another's sessionStorage.
	const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
	const hasReloaded = Boolean(own) && arrival?.type === "reload";
	// The server reads no host key beside a token. A seat that was stored without a key has only its token.
	if ((hasReloaded && !hasNewHostKey) || !seat.ticket.key) return seat;
	return { ...seat, ticket: { ...seat.ticket, token: undefined, borrowed: seat.ticket.token, if_free: !hasReloaded } };
}

/** @param {string} room @param {string} [key] Only the seat of this member will do. @returns {Seat | undefined} */
export function latestSeat(room, key) {
	const seats = [];
	for (const item of storedItems().filter((item) => item.startsWith(`${ofThisServer()} `))) {
		const seat = read("localStorage", item);
		if (seat?.left || Date.now() - seat?.savedAt > KEPT_MS) write("localStorage", item, null);
		else if (seat?.ticket?.room === room && (!key || seat.ticket.key === key)) seats.push(seat);
	}
	return seats.sort((a, b) => b.savedAt - a.savedAt)[0];
}

/** The password is left out. @param {Seat} seat */
export function saveSeat(seat) {
	const stored = { ...seat, ticket: { ...seat.ticket, password: undefined }, savedAt: Date.now() };
	write("sessionStorage", ofThisServer(), stored);
	if (!seat.ticket.spectator) write("localStorage", itemOf(seat.ticket), stored);
}

/** @param {Seat["ticket"]} ticket @param {boolean} isInAnotherTab */
export function forgetSeat(ticket, isInAnotherTab) {
	write("sessionStorage", ofThisServer(), null);
	if (!isInAnotherTab && !ticket.spectator) write("localStorage", itemOf(ticket), null);
}

/** @param {Seat["ticket"]} ticket */
function itemOf({ room, key, token }) {
	return ofThisServer(key ? `${room} ${key}` : token);
}

function storedItems() {
	try {
		return Object.keys(localStorage);
	} catch {
		return []; // The browser blocks storage.
	}
}
