// A huge board seen from afar, on a canvas. Its colours are read from the styles of real cells.

import { MINE } from "./cells.js";
import { element } from "./dom.js";

const SIDE_PX = 20;

export class Overview {
	/** What each cell was last painted as. */
	#looks = /** @type {string[][]} */ ([]);
	#styles = /** @type {Map<string, {color: string, backgroundColor: string}>} */ (new Map());
	#pen;

	/** @param {number} rows @param {number} cols */
	constructor(rows, cols) {
		this.element = element("canvas", { width: cols * SIDE_PX, height: rows * SIDE_PX, "aria-hidden": true });
		this.#pen = /** @type {CanvasRenderingContext2D} */ (
			/** @type {HTMLCanvasElement} */ (this.element).getContext("2d")
		);
		this.#pen.textAlign = "center";
	}

	/**
	 * Returns whether the cell had changed.
	 * @param {number} row @param {number} col @param {string} classes @param {import("./grid.js").Tile} tile
	 */
	paint(row, col, classes, { symbol, tally, percent }) {
		const { color, backgroundColor } = this.#styleOf(classes);
		const text = percent ?? (symbol === MINE ? "●" : symbol.replace(/[^1-8]/, ""));
		const look = `${backgroundColor} ${text} ${tally}`;
		this.#looks[row] ??= [];
		if (look === this.#looks[row][col]) return false;
		this.#looks[row][col] = look;
		const [x, y, half] = [col * SIDE_PX, row * SIDE_PX, SIDE_PX / 2];
		this.#fill(backgroundColor, x, y, SIDE_PX - 1);
		this.#pen.fillStyle = color;
		this.#pen.font = percent === undefined ? "bold 14px sans-serif" : "9px sans-serif";
		this.#pen.fillText(String(text), x + half, y + 14);
		if (tally?.[0]) this.#fill(this.#styleOf("tally safe").backgroundColor, x, y, half);
		if (tally?.[1]) this.#fill(this.#styleOf("tally danger").backgroundColor, x + half - 1, y + half - 1, half);
		return true;
	}

	/** @param {string} colour @param {number} x @param {number} y @param {number} side */
	#fill(colour, x, y, side) {
		this.#pen.fillStyle = colour;
		this.#pen.fillRect(x, y, side, side);
	}

	/** @param {string} classes */
	#styleOf(classes) {
		const key = `${document.documentElement.dataset.theme} ${classes}`;
		let style = this.#styles.get(key);
		if (!style) {
			const sample = document.body.appendChild(element("div", { class: classes }));
			const { color, backgroundColor } = getComputedStyle(sample);
			style = { color, backgroundColor };
			this.#styles.set(key, style);
			sample.remove();
		}
		return style;
	}
}
