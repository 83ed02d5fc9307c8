// Names on the big screen are never cut, since two of them may differ only in their last letter.
//
// A name is measured once, and given its width in ems. The style then shrinks it until that many ems fit the
// nearest container. A name that is much too wide for one line is measured as two.

/** @import { Named } from "../shared/narration.js" */
import { rankBadge } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { points } from "../shared/language.js";
import { nameOf } from "../shared/narration.js";

const PROBE_PX = 100;
const SLACK = 1.04; // Small text is hinted to whole pixels, and so runs a little wider.
const WIDEST_LINE_EMS = 10;
const WIDEST_LETTER_EMS = 1.3;
const MOST_MEASURED = 1_000;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const measured = new Map();

/** @param {Words} words @param {Named} player */
export function oneLineName(words, player) {
	const name = nameOf(words, player);
	return h("bdi", { "--ems": emsOf(name) }, name);
}

/** It fills the room that it is given. @param {Words} words @param {Named} player */
export function fittedName(words, player) {
	const name = nameOf(words, player);
	const whole = emsOf(name);
	if (whole <= WIDEST_LINE_EMS) return h("div.name", oneLineName(words, player));
	const spaces = [...name.matchAll(/ /g)].map(({ index }) => index);
	const atSpace = Math.min(...spaces.map((at) => Math.max(emsOf(name.slice(0, at)), emsOf(name.slice(at + 1)))));
	const anywhere = whole / 2 + WIDEST_LETTER_EMS / 2;
	const breaks = atSpace <= WIDEST_LINE_EMS ? "at-spaces" : "anywhere";
	return h("div.name", h("bdi", { "--ems": breaks === "anywhere" ? anywhere : atSpace, "data-breaks": breaks }, name));
}

/**
 * What is in a row of the leaders or the totals.
 * @param {Words} words @param {Named} player @param {number | null} rank @param {number} score @param {Child} delta
 */
export function standing(words, player, rank, score, delta) {
	return [rankBadge(rank), fittedName(words, player), h("div.points", h("b", points(score)), delta)];
}

/** @param {string} text */
function emsOf(text) {
	if (measured.size > MOST_MEASURED) measured.clear();
	if (!measured.has(text)) {
		ruler.font = `700 ${PROBE_PX}px ${getComputedStyle(document.body).fontFamily}`;
		measured.set(text, (ruler.measureText(text).width / PROBE_PX) * SLACK);
	}
	return Number(measured.get(text));
}
