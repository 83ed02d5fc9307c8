// The names that people call cells by. They are also the keys of whatever is kept for each cell.

export const HIDDEN = ".";
export const MINE = "*";

/** `A` to `Z`, then `AA` and on, as in a spreadsheet. @param {number} col @returns {string} */
export function columnName(col) {
	const last = String.fromCharCode(65 + (col % 26));
	return col < 26 ? last : columnName(Math.floor(col / 26) - 1) + last;
}

/** `cellName(3, 2)` is `C4`. @param {number} row @param {number} col */
export function cellName(row, col) {
	return `${columnName(col)}${row + 1}`;
}

/** A review numbers its cells row by row. @param {{board: string[]}} review @param {number} cell */
export function cellAt({ board: [{ length }] }, cell) {
	return cellName(Math.floor(cell / length), cell % length);
}

/** `placeNamed("C4")` is `[3, 2]`. @param {string} name @returns {[row: number, col: number]} */
export function placeNamed(name) {
	const letters = [...name.replace(/\d/g, "")];
	const col = letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
	return [Number(name.slice(letters.length)) - 1, col - 1];
}

/** @param {import("./messages.js").Tally[]} tallies @returns {Map<string, [number, number]>} */
export function talliesByCell(tallies) {
	return new Map(tallies.map(([row, col, safe, mine]) => [cellName(row, col), [safe, mine]]));
}
