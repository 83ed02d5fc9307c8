// The panels that open beside the board: which one is open, its frame, and those that any player has.

import { button, tool } from "./controls.js";
import { h } from "./dom.js";

/** The open sheet. It takes the focus, and gives it back to whatever opened it. */
export class Sheets {
	#maker = /** @type {SheetMaker | null} */ (null);
	#lasts = false;
	#opener = /** @type {Element | null} */ (null);
	#hasChanged = false;

	get isOpen() {
		return Boolean(this.#maker);
	}

	/** @param {SheetMaker | null} maker Null closes the open sheet. */
	open(maker) {
		if (!this.#maker && !maker) return;
		if (!this.#maker) this.#opener = document.activeElement;
		this.#maker = maker;
		this.#hasChanged = true;
	}

	/** Closes a sheet that belonged to the screen before. The new screen places the focus itself. */
	screenChanged() {
		if (!this.#lasts) this.#maker = this.#opener = null;
	}

	/** @param {Context} context */
	draw(context) {
		const sheet = this.#maker?.(context);
		this.#lasts = Boolean(sheet?.lasts);
		if (!sheet) return null;
		const close = tool(context.words._("Close"), "cross", () => context.open(null));
		const heading = h("div.heading", h("h2", sheet.title), close);
		return h("section.card.sheet", { role: "dialog", "aria-label": sheet.title, tabindex: -1 }, heading, sheet.body);
	}

	/** Call this after each patch. @param {string} fallback Selects what gets the focus if the opener has gone. */
	placeFocus(fallback) {
		if (this.#hasChanged && this.#maker) focusFirst(".sheet");
		else if (this.#hasChanged && this.#opener instanceof HTMLElement) this.#opener.focus();
		this.#hasChanged = false;
		// A kicked player's row, with the opener in it, goes a moment after the sheet.
		if (this.#maker || !this.#opener || document.activeElement !== document.body) return;
		this.#opener = null;
		focusFirst(fallback);
	}
}

/** @param {string} selector */
export function focusFirst(selector) {
	/** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus({ preventScroll: true });
}

/** @param {Context} context */
export function howToPlay({ words: { _ }, view, settings }) {
	const pot = view.pot || 5;
	const scoring = _(
		"A right call wins the pot, {pot} points, shared among all who made it. A wrong call costs a third of that: {loss} if you are alone. No pick scores 0.",
		{ pot, loss: Math.ceil(pot / 3) },
	);
	return [
		h("p", _("A number counts the mines around it."), " ", _("Each round, call one cell: mine or not.")),
		h("p", _("Choose a hidden cell, then press Mine or Not a mine. A call is final.")),
		h("p", scoring),
		settings.tiebreak && h("p", _("Between equal scores, whoever took less time to pick is ahead.")),
	];
}

/** @param {Context} context @param {Child} alertsSwitch @returns {Sheet} */
export function helpSheet(context, alertsSwitch) {
	const { _ } = context.words;
	const keys = [
		[_("Arrows"), _("Choose a cell")],
		["M", _("Mine")],
		["N", _("Not a mine")],
		[_("Right click, F"), _("Private note")],
		["L", _("Last round")],
		["O", _("Odds")],
		["+ − 0", _("Zoom")],
	];
	const keyList = keys.map(([key, effect]) => [h("dt.gold", key), h("dd", effect)]);
	const body = [
		howToPlay(context),
		h("p.row", h("span.tally.safe", 2), _("Not a mine"), h("span.tally.danger", 1), _("Mine")),
		h("p", _("Tap a called cell to see who called it. The flag marks a cell for you alone.")),
		alertsSwitch,
		h("dl.keys", keyList),
	];
	return { title: _("How to play"), body, lasts: true };
}

/** @param {Context} context @param {() => void} leave @returns {Sheet} */
export function leaveSheet(context, leave) {
	const { words, view } = context;
	const { _ } = words;
	const hosting = view.you.owner
		? _("Someone else stands in as host until you are back.")
		: _("You are the host. Someone else takes over.");
	const text = [
		_("You give up your seat. Join under the same nickname to go on with your total."),
		view.isHost && hosting,
	];
	const answer = button(_("Leave"), leave, { class: "danger" });
	return question(context, _("Leave the room?"), text.filter(Boolean).join(" "), answer);
}

/** @param {Context} context @param {string} title @param {string} text @param {Child} answers @param {Child} [options] */
export function question({ words: { _ }, open }, title, text, answers, options) {
	const cancel = button(_("Cancel"), () => open(null));
	return { title, body: [h("p", text), options, h("div.buttons", cancel, answers)] };
}
