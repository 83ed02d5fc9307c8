// A seat in a room, kept across broken connections.
//
// Once it has had a seat, silence, a closed socket or a full server each lead to another try, after a wait that
// doubles. After 5 minutes of that it rests until it is woken. Only the server's refusal or goodbye ends it.
// If the token is refused, the seat has expired or another tab has it. So it joins by its member's key, but only if
// the seat is free, and never where that would open a locked room again without its password.
// A key does not stand for a server's password, so a new tab that is asked for one tries the old tab's token first.

/** @import { Request, Rooms, ServerEvent } from "./messages.js" */
import { forgetHostKey, hostKey, keyOf, shareKey } from "./keys.js";

/**
 * @typedef {{code: string, message?: string, detail?: string | null, until?: number | null,
 *   request?: string | null}} Trouble
 *   An `error`, a `bye`, or a code of the page's own.
 * @typedef {{room: string, name: string, spectator: boolean, presenter?: boolean, progress?: boolean,
 *   password?: string, token?: string, locked?: boolean, key?: string, if_free?: boolean, player?: number,
 *   anonymous?: boolean, borrowed?: string}} Ticket
 *   Without a `key` it uses the nickname's, unless it is `anonymous`. `player` is the id of the seat that it had last,
 *   and `borrowed` is the token that another tab stored for that seat.
 * @typedef {"first" | "resumed" | "taken" | "renewed"} Seating The seat that it had is resumed by its token, or
 *   taken by its key. A renewed one follows a token that was refused.
 * @typedef {object} Listener
 * @property {(welcome: ServerEvent & {type: "welcome"}, seat: Seating) => void} welcomed It is then heard too.
 * @property {(event: ServerEvent) => void} hear
 * @property {(cause: Trouble) => void} lost The connection broke, and is being made again.
 * @property {(cause: Trouble) => void} gaveUp
 * @property {(cause: Trouble) => void} ended
 */

const RESUMABLE_BYES = ["timeout", "too_slow", "shutdown"];
const JOIN_MS = 10_000;
// Safari can fail to open a socket that would open at the next try.
const FIRST_JOIN_TRIES = 3;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4_000;
const PATIENCE_MS = 300_000;
const STEADY_MS = 5_000;
// A ping follows this much silence, or less after a request. Unanswered, it means a dead connection.
const IDLE_MS = 15_000;
const ANSWER_MS = 3_000;
const PONG_MS = 5_000;

export class Connection {
	online = false;
	#socket = /** @type {WebSocket | null} */ (null);
	#timer = 0;
	#awaitingAnswer = false;
	#retryMs = FIRST_RETRY_MS;
	/** Counted by the waits and not by the clock, so that a sleep uses none of it. */
	#patienceMs = PATIENCE_MS;
	#seatedAt = 0;
	#triesLeft = FIRST_JOIN_TRIES;
	#sentHostKey = /** @type {string | undefined} */ (undefined);
	#tokenWasRefused = false;
	#hasSeat;
	#listener;

	/** Joins at once. @param {Ticket} ticket @param {Listener} listener */
	constructor(ticket, listener) {
		this.ticket = { ...ticket };
		this.#hasSeat = Boolean(ticket.token || ticket.if_free);
		this.#listener = listener;
		this.#connect();
	}

	/** Nothing is queued while offline: it would be stale. @param {Request} request */
	send(request) {
		if (!this.online) return;
		if (request.type === "set_access" && request.password) this.ticket.password = String(request.password);
		this.#write(request);
		if (!this.#awaitingAnswer) this.#pingAfter(ANSWER_MS);
		this.#awaitingAnswer = true;
	}

	/** After a sleep or a change of network, find out now whether the connection still stands. */
	wake() {
		this.#patienceMs = PATIENCE_MS;
		if (this.online) this.#pingAfter(0);
		else this.#connect();
	}

	leave() {
		this.send({ type: "leave" });
		this.#hangUp();
	}

	#connect() {
		this.#hangUp();
		this.#socket = openSocket(this.ticket.room);
		this.#socket.onopen = () => this.#join();
		this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
		this.#socket.onclose = () => this.#lost({ code: "no_socket" });
		this.#after(JOIN_MS, () => this.#lost({ code: "no_socket" }, JOIN_MS));
	}

	#join() {
		const { ticket } = this;
		const join = /** @type {const} */ ({ type: "join", version: 1, grace: true, room: ticket.room });
		this.#triesLeft = 0; // The server may seat this join, and another would be a second seat.
		// A resume needs no password, and one that it sent would count as a guess.
		if (ticket.token) {
			const key = ticket.borrowed && ticket.key; // With a key it gets a new token, and the other tab's stops working.
			return this.#write({ ...join, token: ticket.token, key, if_free: ticket.if_free });
		}
		if (!ticket.anonymous) {
			ticket.key ??= keyOf(ticket.name);
			this.#sentHostKey = hostKey();
		}
		const { name, locked: _locked, player: _player, anonymous: _anonymous, borrowed: _borrowed, ...rest } = ticket;
		this.#write({ ...join, ...rest, name: name || undefined, host_key: this.#sentHostKey });
	}

	/** @param {ServerEvent} event */
	#receive(event) {
		if (event.type === "bye") {
			if (RESUMABLE_BYES.includes(event.code)) this.#lost(event);
			else this.#refused(event);
			return;
		}
		if (event.type === "error" && !this.online) {
			this.#refused(event);
			return;
		}
		if (event.type === "welcome") this.#welcome(event);
		if (event.type === "access") {
			if (this.ticket.locked && !event.locked) this.ticket.password = undefined;
			this.ticket.locked = event.locked;
		}
		if (event.type === "you") this.#named(event.player.name);
		this.#awaitingAnswer = false;
		this.#pingAfter(IDLE_MS);
		this.#listener.hear(event);
	}

	/** @param {ServerEvent & {type: "welcome"}} welcome */
	#welcome(welcome) {
		const { room, token, you } = welcome;
		const byKey = you.id === this.ticket.player ? "taken" : "first";
		this.#listener.welcomed(welcome, this.#tokenWasRefused ? "renewed" : this.ticket.token ? "resumed" : byKey);
		this.online = this.#hasSeat = true;
		this.#tokenWasRefused = false;
		this.#patienceMs = PATIENCE_MS;
		this.#seatedAt = performance.now();
		Object.assign(this.ticket, { room, token, player: you.id, locked: false, if_free: undefined, borrowed: undefined });
		this.#named(you.name);
	}

	/** Whoever types this name next week is the same member. @param {string} name */
	#named(name) {
		this.ticket.name = name;
		if (this.ticket.key && !this.ticket.spectator) shareKey(name, this.ticket.key);
	}

	/** @param {Trouble} error */
	#refused(error) {
		if (error.code === "bad_token" && this.ticket.token) {
			Object.assign(this.ticket, { token: undefined, borrowed: undefined, if_free: true });
			this.#tokenWasRefused = true;
			if (error.detail === "no_room" && this.ticket.locked && !this.ticket.password) this.#end({ code: "was_locked" });
			else this.#join();
		} else if (error.code === "server_full" && this.#hasSeat) {
			this.#lost(error);
		} else if (error.code === "bad_password" && !this.ticket.password) {
			this.ticket.token = this.ticket.borrowed;
			if (this.ticket.token) this.#join();
			else this.#end({ code: "needs_password" });
		} else {
			if (error.code === "bad_host_key") forgetHostKey(this.#sentHostKey);
			this.#end(error);
		}
	}

	/** @param {Trouble} cause @param {number} spentMs How long the try took to fail. */
	#lost(cause, spentMs = 0) {
		if (!this.#hasSeat && --this.#triesLeft <= 0) {
			this.#end(cause);
			return;
		}
		// A server that seats us and fails at once is not hammered.
		if (this.online && performance.now() - this.#seatedAt > STEADY_MS) this.#retryMs = FIRST_RETRY_MS;
		this.#hangUp();
		// Jitter keeps a crowd that lost one server from coming back in the same instant.
		const waitMs = this.#retryMs * (0.5 + Math.random() / 2);
		this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
		this.#patienceMs -= spentMs + waitMs;
		this.#listener.lost(cause);
		if (this.#patienceMs > 0) this.#after(waitMs, () => this.#connect());
		else this.#listener.gaveUp(cause);
	}

	/** @param {Trouble} cause */
	#end(cause) {
		this.#hangUp();
		this.#listener.ended(cause);
	}

	/** @param {number} ms */
	#pingAfter(ms) {
		this.#after(ms, () => {
			this.#write({ type: "ping" });
			this.#awaitingAnswer = true;
			this.#after(PONG_MS, () => this.#lost({ code: "timeout" }));
		});
	}

	/** There is one timer, so this replaces whatever was due. @param {number} ms @param {() => void} act */
	#after(ms, act) {
		clearTimeout(this.#timer);
		this.#timer = setTimeout(act, ms);
	}

	/** @param {Request} request */
	#write(request) {
		this.#socket?.send(JSON.stringify(request));
	}

	#hangUp() {
		clearTimeout(this.#timer);
		this.online = false;
		if (!this.#socket) return;
		this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
		this.#socket.close();
		this.#socket = null;
	}
}

/**
 * Over HTTP where it can be, because a second socket to one host can hang in Safari.
 * @param {string} [password] The server's own, if it has one. @returns {Promise<Rooms | Trouble>}
 */
export async function listRooms(password) {
	if (!password) {
		return fetch("assets/rooms.json")
			.then((response) => (response.status === 403 ? { code: "needs_password" } : response.json()))
			.catch(() => ({ code: "no_socket" }));
	}
	const socket = openSocket("main");
	return new Promise((resolve) => {
		socket.onopen = () => socket.send(JSON.stringify({ type: "list_rooms", password }));
		socket.onclose = () => resolve({ code: "no_socket" });
		socket.onmessage = ({ data }) => {
			resolve(JSON.parse(data));
			socket.close();
		};
	});
}

/** Relative, since the page may be under a proxy's sub-path. @param {string} room @param {string} base */
export function roomLink(room, base = location.href) {
	return new URL(room === "main" ? "./" : room, base).href;
}

/** @param {string} room */
function openSocket(room) {
	return new WebSocket(roomLink(room).replace(/^http/, "ws"));
}
