// The frame that a grid pans and zooms in, with column letters and row numbers that stay in sight.

import { columnName } from "./cells.js";
import { element, h, patch } from "./dom.js";
import { CELL_PX } from "./grid.js";

const RULER_PX = 20;
const LARGEST_PX = 120;
const ZOOM_STEP = 1.25;
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1, 0: 0 };
// A board that would fit only with smaller cells than these starts zoomed in, unless it is only watched.
const SMALLEST_TO_PLAY_PX = 24;
const ZOOMED_IN_PX = 34;

export class Viewport {
	element = element("div.board");
	#letters = element("div.ruler.letters", { "aria-hidden": true });
	#numbers = element("div.ruler.numbers", { "aria-hidden": true });
	#box = element("div.cells");
	#grid;
	#moved;
	#shape = { rows: 0, cols: 0, whole: false };
	#space = { width: 0, height: 0 };
	#chosenPx = /** @type {number | null} */ (null);
	#cellPx = CELL_PX;
	#pinch = { spread: 1, cellPx: CELL_PX };

	/** @param {HTMLElement} grid @param {() => void} moved It is called after each pan and zoom. */
	constructor(grid, moved) {
		this.#moved = moved;
		this.#grid = grid;
		this.#box.append(grid);
		this.element.append(element("div.ruler.corner"), this.#letters, this.#numbers, this.#box);
		new ResizeObserver(() => this.#measure()).observe(this.element, { box: "border-box" });
		this.element.addEventListener("scroll", moved);
		this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
		this.element.addEventListener("touchstart", (event) => this.#touch(event), { passive: true });
		this.element.addEventListener("touchmove", (event) => this.#touch(event), { passive: false });
	}

	/** Such a board fits any phone. */
	get isSmall() {
		return this.#shape.rows * this.#shape.cols <= 81;
	}

	/** @param {number} rows @param {number} cols @param {boolean} whole To show it all, however small. */
	setShape(rows, cols, whole) {
		if (rows === this.#shape.rows && cols === this.#shape.cols && whole === this.#shape.whole) return;
		this.#shape = { rows, cols, whole };
		this.#chosenPx = null;
		this.#scale();
	}

	/** @param {number} steps In or out. 0 goes back to the first size. */
	zoom(steps) {
		const { left, top, width, height } = this.element.getBoundingClientRect();
		this.#zoomTo(steps ? this.#cellPx * ZOOM_STEP ** steps : null, left + width / 2, top + height / 2);
	}

	/** Zooms, if this key is one that does. @param {string} key */
	press(key) {
		if (key in ZOOM_KEYS) this.zoom(ZOOM_KEYS[key]);
	}

	/** Pan until a cell is in the middle. @param {number} row @param {number} col */
	centre(row, col) {
		this.#measure();
		const [x, y] = [(col + 0.5) * this.#cellPx, (row + 0.5) * this.#cellPx];
		this.element.scrollTo(x - this.element.clientWidth / 2, y - this.element.clientHeight / 2);
	}

	#measure() {
		this.#space = this.element.getBoundingClientRect();
		this.#scale();
	}

	#scale() {
		const { rows, cols, whole } = this.#shape;
		const { width, height } = this.#space;
		if (!rows || !width) return;
		const fitPx = Math.min(
			(width - RULER_PX - 1) / cols,
			(height - RULER_PX - 1) / rows,
			whole ? Infinity : LARGEST_PX,
		);
		const firstPx = whole || fitPx >= SMALLEST_TO_PLAY_PX || this.isSmall ? fitPx : ZOOMED_IN_PX;
		const cellPx = Math.max(Math.min(this.#chosenPx ?? firstPx, LARGEST_PX), fitPx, 1);
		this.#cellPx = cellPx;
		this.#box.style.width = `${cols * cellPx}px`;
		this.#box.style.height = `${rows * cellPx}px`;
		this.#grid.style.transform = `scale(${cellPx / CELL_PX})`;
		this.#moved();
		const every = Math.ceil((cols > 26 ? 22 : 16) / cellPx); // Small cells have no room for a label each.
		const label = (/** @type {number} */ index, /** @type {string | number} */ text) =>
			h("span", index % every === 0 && text);
		patch(this.#letters, [Array.from({ length: cols }, (_item, col) => label(col, columnName(col)))]);
		patch(this.#numbers, [Array.from({ length: rows }, (_item, row) => label(row, row + 1))]);
	}

	/**
	 * What is at (x, y) on the screen stays there, unless that would push the chosen cell out of view.
	 * @param {number | null} cellPx @param {number} x @param {number} y
	 */
	#zoomTo(cellPx, x, y) {
		const before = this.#box.getBoundingClientRect();
		const chosen = this.#chosenInView();
		this.#chosenPx = cellPx;
		this.#scale();
		const after = this.#box.getBoundingClientRect();
		const growth = after.width / before.width;
		this.element.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
		chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
	}

	#chosenInView() {
		const chosen = this.#grid.querySelector("[aria-selected]");
		if (!chosen) return null;
		const [cell, frame] = [chosen.getBoundingClientRect(), this.element.getBoundingClientRect()];
		const across = cell.right > frame.left && cell.left < frame.right;
		return across && cell.bottom > frame.top && cell.top < frame.bottom ? chosen : null;
	}

	/** A trackpad's pinch arrives as the wheel with Ctrl. @param {WheelEvent} event */
	#wheel(event) {
		if (!event.ctrlKey) return;
		event.preventDefault();
		const steps = Math.min(Math.max(-event.deltaY / 25, -1), 1);
		this.#zoomTo(this.#cellPx * ZOOM_STEP ** steps, event.clientX, event.clientY);
	}

	/** The browser pans with one finger. Two zoom the board, and not the page. @param {TouchEvent} event */
	#touch(event) {
		if (event.touches.length !== 2) return;
		const [one, other] = event.touches;
		const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
		if (event.type === "touchstart") {
			this.#pinch = { spread, cellPx: this.#cellPx };
			return;
		}
		if (event.cancelable) event.preventDefault();
		const cellPx = (this.#pinch.cellPx * spread) / this.#pinch.spread;
		this.#zoomTo(cellPx, (one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2);
	}
}
