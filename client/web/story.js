// What you have noted and witnessed in a match. The server does not repeat it to one who resumes.

/** @import { Player, Reveal, ServerEvent } from "./messages.js" */
import { cellName } from "./cells.js";

/**
 * @typedef {{round: number, cell?: string, mine?: boolean, delta: number}} OwnRound
 * @typedef {object} Chronicle Plain data, so that it outlasts a reload.
 * @property {number} match
 * @property {Record<string, "noted-mine" | "noted-safe" | undefined>} notes
 * @property {OwnRound[]} rounds One for each reveal seen.
 * @property {Record<number, {right: number, wrong: number, score: number}>} records By player.
 */

/** @param {number} match @returns {Chronicle} */
function blank(match) {
	return { match, notes: {}, rounds: [], records: {} };
}

export class Story {
	constructor(chronicle = blank(0)) {
		this.chronicle = chronicle;
	}

	/** @param {ServerEvent} event @param {import("./view.js").RoomView} view It already has the event. */
	hear(event, view) {
		const { match, rounds } = this.chronicle;
		if ((event.type === "match" || event.type === "standings") && event.match !== match) {
			this.chronicle = blank(event.match);
		} else if (event.type === "reveal") {
			this.#reveal(event, view.you);
		} else if (event.type === "outcome" && view.pick) {
			const { row, col, mine } = view.pick;
			Object.assign(rounds[rounds.length - 1], { cell: cellName(row, col), mine, delta: event.delta });
			this.#count(view.you.id, event.delta);
		}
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

	/** @param {Reveal} reveal @param {Player} you */
	#reveal(reveal, you) {
		this.chronicle.rounds.push({ round: reveal.round, delta: 0 });
		for (const [row, col] of reveal.cells) delete this.chronicle.notes[cellName(row, col)];
		for (const [player, delta] of reveal.scores) {
			if (player !== you.id) this.#count(player, delta); // Yours come in `outcome`, listed or not.
		}
	}

	/** @param {number} player @param {number} delta */
	#count(player, delta) {
		this.chronicle.records[player] ??= { right: 0, wrong: 0, score: 0 };
		const record = this.chronicle.records[player];
		record[delta > 0 ? "right" : "wrong"] += 1;
		record.score += delta;
	}
}
