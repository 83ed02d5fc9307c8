// What one client knows of its room, folded from its events. It mirrors `RoomView` in protocol/view.py.

/** @import { Call, Paused, Picked, Player, Reveal, ServerEvent, Settings, Standings, Undecided } from "./messages.js" */
import { cellName, HIDDEN } from "./cells.js";

/** One view lasts from one `welcome` to the next. Times are milliseconds on the caller's clock. */
export class RoomView {
	host = /** @type {number | null} */ (null);
	hostStandsIn = false;
	total = 0;
	/** The first 100 players in the server's order, with their current scores. */
	listed = /** @type {Player[]} */ ([]);
	settings = /** @type {Settings | null} */ (null);
	access = { closed: false, locked: false, bans: 0 };
	phase = /** @type {"lobby" | "picking" | "holding"} */ ("lobby");
	match = 0;
	round = 0;
	mines = 0;
	pot = 0;
	board = /** @type {string[]} */ ([]);
	/** When an auto-start that has been announced is due. */
	startsAt = /** @type {number | null} */ (null);
	matchEndsAt = 0;
	/** The end of the hold, or else of the round. */
	revealAt = 0;
	/** Its times are what the stopped clocks show. */
	pause = /** @type {Paused | null} */ (null);
	pick = /** @type {Picked | null} */ (null);
	tallies = /** @type {Map<string, [safe: number, mine: number]>} */ (new Map());
	calls = /** @type {Call[]} */ ([]);
	undecided = /** @type {Undecided | null} */ (null);
	lastReveal = /** @type {Reveal | null} */ (null);
	standings = /** @type {Standings | null} */ (null);

	/** @param {{room: string, you: Player}} welcome */
	constructor({ room, you }) {
		this.room = room;
		this.you = you;
	}

	/** The list as this viewer is shown it: themself, then the other listed players. */
	get players() {
		return [this.you, ...this.listed.filter((player) => player.id !== this.you.id)];
	}

	get isHost() {
		return this.you.id === this.host || Boolean(this.you.owner);
	}

	/** Whether this viewer hosts, but may not ban, lock the room or change the totals. */
	get isStandIn() {
		return this.you.id === this.host && this.hostStandsIn;
	}

	get canPick() {
		return this.you.role === "player" && this.phase !== "lobby" && !this.pick;
	}

	/** @param {number} row @param {number} col */
	isHidden(row, col) {
		return this.board[row]?.[col] === HIDDEN;
	}

	/** What is left of the round or its hold, and of the match. Both stand still in a pause. @param {number} now */
	clocks(now) {
		const { pause } = this;
		if (pause) return { roundMs: pause.reveal_ms ?? pause.round_ms, matchMs: pause.match_ms };
		return { roundMs: Math.max(this.revealAt - now, 0), matchMs: Math.max(this.matchEndsAt - now, 0) };
	}

	/** An event of a kind that it does not know changes nothing. @param {ServerEvent} event @param {number} now */
	apply(event, now) {
		switch (event.type) {
			case "you":
				this.you = event.player;
				break;
			case "settings":
				this.settings = event.settings;
				break;
			case "access":
				this.access = { closed: event.closed, locked: event.locked, bans: event.bans };
				break;
			case "countdown":
				this.startsAt = event.start_ms == null ? null : now + event.start_ms;
				break;
			case "roster":
				this.host = event.host;
				this.hostStandsIn = Boolean(event.stands_in);
				this.total = event.total;
				this.listed = event.players ?? this.listed;
				break;
			case "match":
				this.match = event.match;
				this.mines = event.mines;
				this.board = event.board;
				this.lastReveal = this.standings = this.startsAt = null;
				break;
			case "round":
				this.#enter("picking");
				this.round = event.round;
				this.pot = event.pot;
				this.revealAt = now + event.round_ms;
				this.matchEndsAt = now + event.match_ms;
				break;
			case "picked":
				this.pick = event;
				this.undecided = null;
				break;
			case "picks":
				for (const [row, col, safe, mine] of event.tallies) {
					if (safe || mine) this.tallies.set(cellName(row, col), [safe, mine]);
					else this.tallies.delete(cellName(row, col));
				}
				this.calls = event.calls ?? this.calls;
				break;
			case "undecided":
				this.undecided = event;
				break;
			case "hold":
				this.phase = "holding";
				this.revealAt = now + event.reveal_ms;
				this.undecided = null;
				break;
			case "paused":
				this.pause = event.paused ? event : null;
				this.revealAt = now + (event.reveal_ms ?? event.round_ms);
				this.matchEndsAt = now + event.match_ms;
				break;
			case "reveal":
				this.#reveal(event);
				break;
			case "outcome":
				this.you = { ...this.you, score: event.score, total: event.total };
				break;
			case "standings":
				this.#enter("lobby");
				this.match = event.match;
				this.board = event.board;
				this.standings = event;
				this.pause = null;
				break;
		}
	}

	/** @param {"lobby" | "picking"} phase */
	#enter(phase) {
		this.phase = phase;
		this.pick = this.undecided = null;
		this.tallies = new Map();
		this.calls = [];
	}

	/** @param {Reveal} reveal */
	#reveal(reveal) {
		this.lastReveal = reveal;
		const rows = this.board.map((row) => [...row]);
		for (const [row, col, symbol] of reveal.cells) rows[row][col] = symbol;
		this.board = rows.map((row) => row.join(""));
		const scores = new Map(reveal.scores.map(([id, _delta, score, total]) => [id, { score, total }]));
		this.listed = this.listed.map((player) => ({ ...player, ...scores.get(player.id) }));
	}
}
