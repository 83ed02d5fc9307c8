// What you have noted and witnessed in a match. The server does not repeat it to one who resumes.
// It mirrors `Story` in client/room/story.py.

/** @import { Player, Reveal, ServerEvent } from "./messages.js" */
/** @import { RoomView } from "./view.js" */
import { cellName, placeNamed, talliesByCell } from "./cells.js";

/**
 * @typedef {{round: number, cell?: string, mine?: boolean, delta: number, pot?: number, others?: number}} OwnRound
 *   `others` made the same call.
 * @typedef {{round: number, row: number, col: number, mine: boolean, score: number}} OpenCall
 *   A call that has not been scored yet, with the score that you had when you made it.
 * @typedef {object} Chronicle Plain data, so that it outlasts a reload.
 * @property {number} match
 * @property {Record<string, "noted-mine" | "noted-safe" | undefined>} notes
 * @property {OwnRound[]} rounds
 * @property {Record<number, {right: number, wrong: number, score: number}>} records By player.
 * @property {OpenCall} [call]
 * @property {Reveal} [reveal] The last one.
 */

/** @param {number} match @returns {Chronicle} */
function blank(match) {
	return { match, notes: {}, rounds: [], records: {} };
}

export class Story {
	constructor(chronicle = blank(0)) {
		this.chronicle = chronicle;
	}

	/** @param {ServerEvent} event @param {RoomView} view It already has the event. */
	hear(event, view) {
		const { chronicle } = this;
		if ((event.type === "match" || event.type === "standings") && event.match !== chronicle.match) {
			this.chronicle = blank(event.match);
		} else if (event.type === "round") {
			this.#dropRevealedNotes(view);
		} else if (event.type === "picked") {
			const { round, row, col, mine } = event;
			chronicle.call = { round, row, col, mine, score: view.you.score };
		} else if (event.type === "reveal") {
			this.#reveal(event, view);
		} else if (event.type === "outcome" && view.pick && view.lastReveal) {
			const { mine } = view.pick;
			const cell = cellName(view.pick.row, view.pick.col);
			const others = (talliesByCell(view.lastReveal.tallies).get(cell)?.[Number(mine)] ?? 1) - 1;
			chronicle.rounds.push({ round: event.round, cell, mine, delta: event.delta, pot: view.lastReveal.pot, others });
			chronicle.call = undefined;
			this.#count(view.you.id, event.delta);
		}
	}

	/**
	 * Works out what became of a call whose outcome never came, and returns that call. Nothing else can have changed
	 * your score since you made it, so the server's score tells whether it counted.
	 * @param {RoomView} view It must be whole.
	 */
	settle(view) {
		const { call, match } = this.chronicle;
		const isOpen = view.phase !== "lobby" && view.round === call?.round;
		if (!call || (isOpen && view.pick)) return null;
		this.chronicle.call = undefined;
		const delta = match === view.match ? (view.standings?.you ?? view.you).score - call.score : 0;
		return { ...call, isOpen, delta };
	}

	/** Gives a view that has just arrived the last reveal, if this story saw it. @param {RoomView} view */
	remind(view) {
		const { match, reveal } = this.chronicle;
		if (match === view.match && reveal?.round === view.round - 1) view.lastReveal ??= reveal;
	}

	/** From none to a mine, to safe, and to none again. @param {string} cell */
	cycleNote(cell) {
		const { notes } = this.chronicle;
		if (notes[cell] === "noted-safe") delete notes[cell];
		else notes[cell] = notes[cell] ? "noted-safe" : "noted-mine";
	}

	/** A player's right and wrong calls, unless some were not witnessed. @param {Player} player */
	recordOf(player) {
		const record = this.chronicle.records[player.id];
		return record?.score === player.score ? record : null;
	}

	/** The points that your rounds do not explain. @param {Player} you */
	unseenPoints(you) {
		return this.chronicle.rounds.reduce((rest, { delta }) => rest - delta, you.score);
	}

	/** @param {RoomView} view */
	#dropRevealedNotes(view) {
		const { notes } = this.chronicle;
		for (const cell of Object.keys(notes)) {
			if (!view.isHidden(...placeNamed(cell))) delete notes[cell];
		}
	}

	/** @param {Reveal} reveal @param {RoomView} view */
	#reveal(reveal, { you, pick, players }) {
		this.chronicle.reveal = reveal;
		if (you.role === "player" && !pick) this.chronicle.rounds.push({ round: reveal.round, delta: 0 });
		for (const { id } of players) this.#recordFor(id);
		for (const [player, delta] of reveal.scores) {
			if (player !== you.id) this.#count(player, delta); // Yours come in `outcome`, listed or not.
		}
	}

	/** @param {number} player @param {number} delta */
	#count(player, delta) {
		const record = this.#recordFor(player);
		record[delta > 0 ? "right" : "wrong"] += 1;
		record.score += delta;
	}

	/** @param {number} player */
	#recordFor(player) {
		this.chronicle.records[player] ??= { right: 0, wrong: 0, score: 0 };
		return this.chronicle.records[player];
	}
}
