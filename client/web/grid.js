// A board's cells, as a grid that a screen reader can walk. It knows nothing of rooms.

/** @import { Words } from "./language.js" */
import { cellName, HIDDEN, MINE } from "./cells.js";
import { element, h, patch } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @typedef {"called-mine" | "called-safe" | "noted-mine" | "noted-safe" | "better-mine" | "better-safe"
 *   | "fresh" | "right" | "wrong"} Mark
 * @typedef {object} Scene All that a board shows. The maps go by cell name, such as `C4`.
 * @property {string[]} rows
 * @property {Map<string, Mark>} [marks]
 * @property {Map<string, [safe: number, mine: number]>} [tallies]
 * @property {number[][] | null} [odds] The percent chance of a mine, by row and column.
 * @property {string | null} [selected]
 */

/** A cell's side in board.css. A viewport scales the whole grid, which costs no layout. */
export const CELL_PX = 40;
// A big board is drawn over several frames, so that no one of them holds up a tap.
const CELLS_A_FRAME = 200;
const BIG_BOARD = 1_000;
const TALLY_COST = 5;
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
	/** @type {{node: HTMLElement, name: string, look: string}[][]} */
	#cells = [];
	#scene = /** @type {Scene} */ ({ rows: [] });
	#words = /** @type {Words | null} */ (null);
	#frame = 0;
	#focusedRow = 0;
	#focusOnceDrawn = /** @type {[number, number] | null} */ (null);
	#tabStop = /** @type {HTMLElement | null} */ (null);

	/** @param {Scene} scene @param {Words} words */
	show(scene, words) {
		const [before, after] = [this.#scene.rows, scene.rows];
		if (before.length !== after.length || before[0]?.length !== after[0]?.length) {
			this.#cells = [];
			this.#tabStop = null;
			this.element.replaceChildren();
		}
		if (words !== this.#words) {
			this.element.setAttribute("aria-label", words._("Board"));
			for (const cell of this.#cells.flat()) cell.look = "";
		}
		this.#scene = scene;
		this.#words = words;
		if (this.#frame) return;
		// A big board leaves this frame to whatever else has changed.
		if (after.join("").length > BIG_BOARD) this.#frame = requestAnimationFrame(() => this.#drawSome());
		else this.#drawSome();
	}

	/** The row and column of the cell that an event happened in. @param {Event} event */
	placeOf(event) {
		const node = /** @type {Element} */ (event.target).closest("[role=gridcell]");
		if (!node?.parentElement) return null;
		const row = [...this.element.children].indexOf(node.parentElement);
		return { row, col: [...node.parentElement.children].indexOf(node) };
	}

	/** Tab stops at one cell only: this one, from now on. @param {number} row @param {number} col */
	focus(row, col) {
		const node = this.#cells[row]?.[col]?.node;
		this.#focusedRow = row;
		this.#focusOnceDrawn = node ? null : [row, col];
		if (!node) return;
		this.#stopTabAt(node);
		node.focus({ preventScroll: true });
		node.scrollIntoView({ block: "nearest", inline: "nearest" });
	}

	/** @param {HTMLElement} node */
	#stopTabAt(node) {
		node.tabIndex = 0;
		if (this.#tabStop && this.#tabStop !== node) this.#tabStop.tabIndex = -1;
		this.#tabStop = node;
	}

	#drawSome() {
		const { rows, marks, tallies, odds, selected } = this.#scene;
		const words = /** @type {Words} */ (this.#words);
		this.#frame = 0;
		let changed = 0;
		// Rows are added from the top. After that, those nearest the selection are brought up to date first.
		const order = [...rows.keys()];
		if (this.#cells.length === rows.length)
			order.sort((a, b) => Math.abs(a - this.#focusedRow) - Math.abs(b - this.#focusedRow));
		for (const row of order) {
			const symbols = rows[row];
			if (changed >= CELLS_A_FRAME) {
				this.#frame = requestAnimationFrame(() => this.#drawSome());
				return;
			}
			for (const [col, cell] of (this.#cells[row] ?? this.#addRow(row, symbols.length)).entries()) {
				const { node, name } = cell;
				const symbol = symbols[col];
				const [mark, tally] = [marks?.get(name), tallies?.get(name)];
				const percent = symbol === HIDDEN ? odds?.[row][col] : undefined;
				const plain = !mark && !tally && percent === undefined && name !== selected;
				const look = plain ? symbol : `${symbol} ${mark} ${tally} ${percent} ${name === selected}`;
				if (look === cell.look) continue;
				cell.look = look;
				changed += tally ? TALLY_COST : 1;
				drawCell(node, { symbol, mark, tally, percent });
				node.setAttribute("aria-label", describe(words, name, { symbol, mark, tally, percent }));
				if (name === selected) node.setAttribute("aria-selected", "true");
				else node.removeAttribute("aria-selected");
			}
		}
	}

	/** @param {number} row @param {number} cols */
	#addRow(row, cols) {
		const cells = Array.from({ length: cols }, (_item, col) => {
			// A browser moves a tap to a focusable element nearby, so every cell must be one.
			return { node: element("div", { role: "gridcell", tabindex: -1 }), name: cellName(row, col), look: "" };
		});
		const line = element("div", { role: "row" });
		line.append(...cells.map((cell) => cell.node));
		this.element.append(line);
		this.#cells.push(cells);
		if (!this.#tabStop) this.#stopTabAt(cells[0].node);
		if (this.#focusOnceDrawn) this.focus(...this.#focusOnceDrawn);
		return cells;
	}
}

/** @typedef {{symbol: string, mark?: Mark, tally?: [number, number], percent?: number}} Tile */

/** @param {HTMLElement} node @param {Tile} tile */
function drawCell(node, { symbol, mark, tally, percent }) {
	const [safe, mine] = tally ?? [0, 0];
	const markIcon = mark && !tally && MARK_ICONS[mark];
	const showsOdds = percent !== undefined && !markIcon && !tally;
	const number = symbol >= "1" && symbol <= "8" && symbol;
	const face = { [HIDDEN]: "covered", [MINE]: "mined" }[symbol] ?? `n${symbol}`;
	const risk = showsOdds && `odds risk${RISK_FROM.filter((least) => percent >= least).length}`;
	node.className = ["cell", face, mark, risk, tally && "tallied"].filter(Boolean).join(" ");
	patch(node, [
		tally ? h("span", {}, number) : number,
		markIcon && icon(markIcon),
		showsOdds && `${percent}%`,
		safe > 0 && h("span.tally.safe", {}, shortCount(safe)),
		mine > 0 && h("span.tally.mine", {}, shortCount(mine)),
	]);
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
