// A board that people point at, tap and walk with the arrow keys. It knows nothing of rooms.

/** @import { Scene } from "./grid.js" */
import { Grid } from "./grid.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {{row: number, col: number}} Place
 * @typedef {object} Actions
 * @property {(place: Place, tapped: boolean) => void} [select] By a tap or a click, or else by the keys.
 * @property {(place: Place) => void} [note] By a right click or a long press.
 * @property {(place: Place | null) => void} [point] The mouse is over a cell, or has left.
 */

/** How far each key moves, down and across. @type {Record<string, [number, number]>} */
const STEPS = {
	ArrowUp: [-1, 0],
	ArrowDown: [1, 0],
	ArrowLeft: [0, -1],
	ArrowRight: [0, 1],
	PageUp: [-10, 0],
	PageDown: [10, 0],
	Home: [0, -Infinity],
	End: [0, Infinity],
	Enter: [0, 0],
	" ": [0, 0],
};

export class Board {
	#grid = new Grid();
	viewport = new Viewport(this.#grid.element, () => this.#grid.moved());
	element = this.viewport.element;
	#rows = /** @type {string[]} */ ([]);
	#cursor = { row: 0, col: 0 };
	#pointed = /** @type {Place | null} */ (null);
	#actions;

	/** @param {Actions} actions */
	constructor(actions = {}) {
		this.#actions = actions;
		const cells = this.#grid.element;
		cells.onclick = (event) => this.#select(this.#grid.placeOf(event), true);
		cells.onkeydown = (event) => this.step(event);
		cells.onpointerleave = () => this.#point(null);
		cells.onpointermove = (event) => {
			if (event.pointerType === "mouse") this.#point(this.#grid.placeOf(event));
		};
		cells.oncontextmenu = (event) => {
			const place = this.#grid.placeOf(event);
			if (!place || !actions.note) return;
			event.preventDefault();
			actions.note(place);
		};
	}

	/**
	 * @param {Scene} scene @param {Words} words
	 * @param {{whole: boolean}} options `whole` starts with all of the board in sight, however small.
	 */
	show(scene, words, { whole } = { whole: true }) {
		this.#rows = scene.rows;
		this.viewport.setShape(scene.rows.length, scene.rows[0].length, whole);
		this.#grid.show(scene, words);
	}

	/** Bring a cell to the middle, and start the keys from it. @param {Place} place */
	goTo(place) {
		this.#cursor = place;
		this.viewport.centre(place.row, place.col);
		this.focus();
	}

	focus() {
		this.#grid.focus(this.#cursor.row, this.#cursor.col);
	}

	/** Move the selection, if this key is one that does. @param {KeyboardEvent} event */
	step(event) {
		if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
		event.preventDefault();
		const [down, across] = STEPS[event.key];
		const from = this.#grid.placeOf(event) ?? this.#cursor;
		const row = Math.min(Math.max(from.row + down, 0), this.#rows.length - 1);
		const col = Math.min(Math.max(from.col + across, 0), this.#rows[0].length - 1);
		this.#select({ row, col });
	}

	/** A mouse that rests on a cell asks nothing new. @param {Place | null} place */
	#point(place) {
		if (place?.row === this.#pointed?.row && place?.col === this.#pointed?.col) return;
		this.#pointed = place;
		this.#actions.point?.(place);
	}

	/** @param {Place | null} place */
	#select(place, tapped = false) {
		if (!place) return;
		this.#cursor = place;
		this.focus();
		this.#actions.select?.(place, tapped);
	}
}
