// A board's cells, as a grid that a screen reader can walk. It knows nothing of rooms.
//
// Each cell is an element. A browser takes too long to repaint many thousands, so a huge board has only those in
// sight. Zoomed out until even they are too many, it is shown on a canvas. The cell that the keys start from is
// always an element, so that the focus stays. Drawing is spread over frames, so that none holds up a tap.

import { cellName, HIDDEN, MINE } from "./cells.js";
import { element, h, patch } from "./dom.js";
import { icon } from "./icons.js";
import { Overview } from "./overview.js";

/**
 * @typedef {"called-mine" | "called-safe" | "noted-mine" | "noted-safe" | "better-mine" | "better-safe"
 *   | "fresh" | "right" | "wrong"} Mark
 * @typedef {object} Scene All that a board shows. The maps go by cell name, such as `C4`.
 * @property {string[]} rows
 * @property {Map<string, Mark>} [marks]
 * @property {Map<string, [safe: number, mine: number]>} [tallies]
 * @property {number[][] | null} [odds] The percent chance of a mine, by row and column.
 * @property {string | null} [selected]
 * @typedef {{symbol: string, mark?: Mark, tally?: [number, number], percent?: number}} Tile
 */

/** A cell's side in board.css. A viewport scales the whole grid, which costs no layout. */
export const CELL_PX = 40;
const CELLS_A_FRAME = 200;
const BIG_BOARD = 1_000;
const HUGE_BOARD = 2_500;
const MOST_IN_SIGHT = 1_500;
const MARGIN_CELLS = 2;
// What a change costs, beside that of a plain cell.
const TALLY_COST = 5;
const SMALL_COST = 0.25;
const RISK_FROM = [1, 45, 70, 100]; // The percent at which each tint begins.

/** @type {Partial<Record<Mark, import("./icons.js").IconName>>} */
const MARK_ICONS = {
	"called-mine": "mine",
	"called-safe": "tick",
	"noted-mine": "flag",
	"noted-safe": "tick",
	"better-mine": "mine",
	"better-safe": "tick",
};

export class Grid {
	element = element("div.grid", { role: "grid" });
	/** @type {{line: HTMLElement, cells: ({node: HTMLElement, look: string} | undefined)[]}[]} */
	#rows = [];
	#overview = /** @type {Overview | null} */ (null);
	#scene = /** @type {Scene} */ ({ rows: [] });
	#words = /** @type {Words | null} */ (null);
	#frame = 0;
	#cursor = { row: 0, col: 0 };

	/** @param {Scene} scene @param {Words} words */
	show(scene, words) {
		const [before, after] = [this.#scene.rows, scene.rows];
		const isNewLanguage = words !== this.#words;
		this.#scene = scene;
		this.#words = words;
		if (before.length !== after.length || before[0]?.length !== after[0]?.length) this.#reshape();
		if (isNewLanguage) {
			this.element.setAttribute("aria-label", words._("Board"));
			for (const cell of this.#rows.flatMap(({ cells }) => cells)) if (cell) cell.look = "";
		}
		// A big board leaves this frame to whatever else has changed.
		if (after.length * after[0].length > BIG_BOARD) this.#drawSoon();
		else if (!this.#frame) this.#drawSome();
	}

	/** Call this after a pan or a zoom. */
	moved() {
		if (this.#overview) this.#drawSoon();
	}

	/** The row and column of the cell that an event happened in. @param {Event} event */
	placeOf(event) {
		const node = /** @type {Element} */ (event.target).closest("[role=gridcell]");
		/** @param {Element | null} each @param {string} name */
		const index = (each, name) => Number(each?.getAttribute(name)) - 1;
		if (node) return { row: index(node.parentElement, "aria-rowindex"), col: index(node, "aria-colindex") };
		if (!this.#overview || !(event instanceof MouseEvent)) return null;
		const { top, left, width } = this.element.getBoundingClientRect();
		const side = width / this.#scene.rows[0].length;
		const [row, col] = [Math.floor((event.clientY - top) / side), Math.floor((event.clientX - left) / side)];
		return this.#scene.rows[row]?.[col] ? { row, col } : null;
	}

	/** Tab stops at one cell only: this one, from now on. @param {number} row @param {number} col */
	focus(row, col) {
		if (!this.#scene.rows[row]?.[col]) return;
		this.#rows[this.#cursor.row].cells[this.#cursor.col]?.node.setAttribute("tabindex", "-1");
		this.#cursor = { row, col };
		this.#drawCell(row, col);
		const node = this.#rows[row].cells[col]?.node;
		node?.setAttribute("tabindex", "0");
		node?.focus({ preventScroll: true });
		node?.scrollIntoView({ block: "nearest", inline: "nearest" });
	}

	#reshape() {
		const [rows, cols] = [this.#scene.rows.length, this.#scene.rows[0].length];
		this.#rows = Array.from({ length: rows }, (_item, row) => {
			return { line: element("div", { role: "row", "aria-rowindex": row + 1 }), cells: [] };
		});
		this.#cursor = { row: 0, col: 0 };
		this.#overview = rows * cols > HUGE_BOARD ? new Overview(rows, cols) : null;
		this.element.replaceChildren(...this.#rows.map(({ line }) => line), this.#overview?.element ?? "");
		this.element.style.width = `${cols * CELL_PX}px`;
		this.element.removeAttribute("data-far");
	}

	#drawSoon() {
		this.#frame ||= requestAnimationFrame(() => this.#drawSome());
	}

	#drawSome() {
		this.#frame = 0;
		const { rows } = this.#scene;
		const { top, bottom, left, right } = this.#areaToDraw();
		const far = this.#overview && (bottom - top) * (right - left) > MOST_IN_SIGHT ? this.#overview : null;
		if (far) this.element.toggleAttribute("data-far", true);
		const cursor = this.#cursor;
		let cost = 0;
		for (const row of [...rows.keys()].sort((a, b) => Math.abs(a - cursor.row) - Math.abs(b - cursor.row))) {
			if (cost >= CELLS_A_FRAME) return this.#drawSoon();
			const { cells } = this.#rows[row];
			for (let col = 0; col < rows[row].length; col++) {
				const inSight = row >= top && row < bottom && col >= left && col < right;
				const tile = far && inSight ? this.#tileAt(row, col) : null;
				if (tile && far?.paint(row, col, classesOf(tile), tile)) cost += SMALL_COST;
				// The canvas cannot draw a mark, and few cells have one.
				const isElement = far ? tile?.mark && tile.mark !== "fresh" : inSight;
				if (isElement || (row === cursor.row && col === cursor.col)) {
					cost += this.#drawCell(row, col);
				} else if (cells[col]) {
					cells[col]?.node.remove();
					cells[col] = undefined;
					cost += SMALL_COST;
				}
			}
		}
		this.element.toggleAttribute("data-far", Boolean(far)); // The canvas stays until the elements are whole.
	}

	/** In rows and columns, ends excluded. */
	#areaToDraw() {
		const [rows, cols] = [this.#scene.rows.length, this.#scene.rows[0].length];
		if (!this.#overview) return { top: 0, bottom: rows, left: 0, right: cols };
		const grid = this.element.getBoundingClientRect();
		const frame = this.element.closest(".board")?.getBoundingClientRect() ?? grid;
		const side = grid.width / cols || 1;
		return {
			top: Math.max(Math.floor((frame.top - grid.top) / side) - MARGIN_CELLS, 0),
			bottom: Math.min(Math.ceil((frame.bottom - grid.top) / side) + MARGIN_CELLS, rows),
			left: Math.max(Math.floor((frame.left - grid.left) / side) - MARGIN_CELLS, 0),
			right: Math.min(Math.ceil((frame.right - grid.left) / side) + MARGIN_CELLS, cols),
		};
	}

	/** @param {number} row @param {number} col @returns {Tile} */
	#tileAt(row, col) {
		const { rows, marks, tallies, odds } = this.#scene;
		const [name, symbol] = [cellName(row, col), rows[row][col]];
		const percent = symbol === HIDDEN ? odds?.[row][col] : undefined;
		return { symbol, mark: marks?.get(name), tally: tallies?.get(name), percent };
	}

	/** Returns the cost of bringing it up to date. @param {number} row @param {number} col */
	#drawCell(row, col) {
		const [name, tile] = [cellName(row, col), this.#tileAt(row, col)];
		const isSelected = name === this.#scene.selected;
		const look = `${Object.values(tile)} ${isSelected}`;
		const cell = this.#rows[row].cells[col] ?? this.#addCell(row, col);
		if (look === cell.look) return 0;
		cell.look = look;
		cell.node.className = classesOf(tile);
		patch(cell.node, contentOf(tile));
		cell.node.setAttribute("aria-label", describe(/** @type {Words} */ (this.#words), name, tile));
		if (isSelected) cell.node.setAttribute("aria-selected", "true");
		else cell.node.removeAttribute("aria-selected");
		return tile.tally ? TALLY_COST : 1;
	}

	/** @param {number} row @param {number} col */
	#addCell(row, col) {
		const { line, cells } = this.#rows[row];
		const stopsTab = row === this.#cursor.row && col === this.#cursor.col;
		// A browser moves a tap to a focusable element nearby, so every cell must be one.
		const node = element("div", { role: "gridcell", tabindex: stopsTab ? 0 : -1, "aria-colindex": col + 1 });
		node.style.gridColumn = String(col + 1);
		line.insertBefore(node, cells.slice(col).find(Boolean)?.node ?? null);
		cells[col] = { node, look: "" };
		return cells[col];
	}
}

/** @param {Tile} tile */
function classesOf({ symbol, mark, tally, percent }) {
	const face = { [HIDDEN]: "covered", [MINE]: "mined" }[symbol] ?? `n${symbol}`;
	const showsOdds = percent !== undefined && !tally && !(mark && MARK_ICONS[mark]);
	const risk = showsOdds && `odds risk${RISK_FROM.filter((least) => percent >= least).length}`;
	return ["cell", face, mark, risk, tally && "tallied"].filter(Boolean).join(" ");
}

/** @param {Tile} tile */
function contentOf({ symbol, mark, tally, percent }) {
	const number = symbol >= "1" && symbol <= "8" && symbol;
	if (!tally) {
		const markIcon = mark && MARK_ICONS[mark];
		return [number, markIcon ? icon(markIcon) : percent !== undefined && `${percent}%`];
	}
	const [safe, mine] = tally;
	return [
		h("span", number),
		safe > 0 && h("span.tally.safe", shortCount(safe)),
		mine > 0 && h("span.tally.danger", shortCount(mine)),
	];
}

/** @param {number} count */
function shortCount(count) {
	return count < 1000 ? count : `${Math.floor(count / 1000)}k`;
}

/** A cell's name for a screen reader, such as "C4, hidden". @param {Words} words @param {string} name @param {Tile} tile */
function describe({ _ }, name, { symbol, mark, tally, percent }) {
	const parts = [name];
	if (symbol === HIDDEN) parts.push(_("hidden"));
	else if (symbol === MINE) parts.push(_("mine"));
	else parts.push(symbol);
	if (mark) {
		const marks = {
			"called-mine": _("you called a mine"),
			"called-safe": _("you called not a mine"),
			"noted-mine": _("noted as a mine"),
			"noted-safe": _("noted as safe"),
			"better-mine": _("a better call: mine"),
			"better-safe": _("a better call: not a mine"),
			fresh: _("just revealed"),
			right: _("your call was right"),
			wrong: _("your call was wrong"),
		};
		parts.push(marks[mark]);
	}
	if (tally?.[1]) parts.push(_("{count} called a mine", { count: tally[1] }));
	if (tally?.[0]) parts.push(_("{count} called not a mine", { count: tally[0] }));
	if (percent !== undefined) parts.push(_("{percent}% chance of a mine", { percent }));
	return parts.join(", ");
}
