// A room's screen: the lobby, the match or the results, and whichever sheet is open.

import { banners } from "./banners.js";
/** @import { Context, Sheet } from "./context.js" */
/** @import { Child } from "./dom.js" */
/** @import { Words } from "./language.js" */
/** @import { Line, Visit } from "./visit.js" */
import { button, tool } from "./controls.js";
import { h } from "./dom.js";
import { Invitation } from "./invite.js";
import { nextMatch, renameForm, startButton, waitingFor } from "./lobby.js";
import { Match } from "./match.js";
import { PlayerList } from "./players.js";
import { Results } from "./results.js";
import { Reviewer } from "./review.js";
import { helpSheet, leaveSheet, sheetFrame } from "./sheets.js";

/** @typedef {{stage: Child, side?: Child, bar: Child, tools?: Child, line: Line}} Parts */

/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1, 0: 0 };

export class RoomScreen {
	#players = new PlayerList();
	#results = /** @type {Results | null} */ (null);
	#reviewer = /** @type {Reviewer | null} */ (null);
	#wantsReview = false;
	#dismissedMatch = 0;
	#showing = "";
	#sheet = /** @type {((context: Context) => Sheet) | null} */ (null);
	#sheetOpener = /** @type {Element | null} */ (null);
	#moveFocus = /** @type {(() => void) | null} */ (null);
	#visit;
	#match;
	#invitation;
	#exit;
	#changed;

	/** @param {Visit} visit @param {() => void} exit @param {() => void} changed */
	constructor(visit, exit, changed) {
		this.#visit = visit;
		this.#exit = exit;
		this.#changed = changed;
		this.#match = new Match(visit, changed);
		this.#invitation = new Invitation(visit, changed);
	}

	/** @param {Words} words @param {(words: Words) => Child} alertsSwitch */
	draw(words, alertsSwitch) {
		const { _ } = words;
		const visit = this.#visit;
		const { view } = visit;
		if (!view?.settings) return null;
		if (view.phase !== "lobby") this.#closeReview();
		/** @type {Context} */
		const context = { words, visit, view, settings: view.settings, open: (sheet) => this.#open(sheet) };
		if (this.#wantsReview && visit.review) return this.#drawReview(context, visit.review);
		const { stage, side, bar, tools, line } = this.#parts(context);
		const sheet = this.#sheet?.(context);
		const { viewport } = this.#match.board;
		const zoom = { "data-needless": view.board.join("").length <= 81, "data-zoom": true };
		const state = [view.access.locked && _("Password needed"), view.access.closed && _("Closed to newcomers")];
		const header = [
			tool(_("Leave"), "back", () => this.#askToLeave(context)),
			h(
				"div.title",
				{},
				h("h1", {}, _("Room: {room}", { room: view.room })),
				h("small", {}, state.filter(Boolean).join(" · ")),
			),
			this.#showing !== "lobby" && [
				tool(_("Zoom out"), "minus", () => viewport.zoom(-1), zoom),
				tool(_("Zoom in"), "plus", () => viewport.zoom(1), zoom),
			],
			tool(_("How to play"), "question", () => this.#open((now) => helpSheet(now, alertsSwitch(now.words)))),
		];
		const main = h(
			"main.room",
			{ "data-screen": this.#showing, "data-sheet": Boolean(sheet) },
			stage,
			h("div.bar", {}, bar),
			h("div.story", {}, h("p", { role: "status", "data-tone": line.tone }, line.text), tools),
			side && h("section.card.side", { key: this.#showing, hidden: Boolean(sheet) }, side),
			sheet && sheetFrame(context, sheet),
		);
		return { header, banners: banners(context), main };
	}

	/** Call this once what `draw` gave is in the document. */
	placeFocus() {
		this.#moveFocus?.();
		this.#moveFocus = null;
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const target = /** @type {Element} */ (event.target);
		if (this.#showing === "review") {
			if (event.key === "Escape") this.#closeReview();
			else this.#reviewer?.press(event);
			return;
		}
		if (event.key === "Escape" && this.#sheet) this.#open(null);
		if (this.#showing === "lobby" || target.closest("input, .sheet")) return;
		if (event.ctrlKey || event.metaKey || event.altKey) return;
		if (event.key in ZOOM_KEYS) this.#match.board.viewport.zoom(ZOOM_KEYS[event.key]);
		if (this.#showing !== "match") return;
		if (event.key.startsWith("Arrow") && !target.closest(".grid, .side")) this.#match.board.step(event);
		// Under a Russian or Greek layout, or an input method, the key's place stands in for its letter.
		const isLatin = /^[a-z]$/i.test(event.key);
		this.#match.press((isLatin ? event.key : event.code.replace("Key", "")).toLowerCase());
	}

	/** @param {Context} context @returns {Parts} */
	#parts(context) {
		const { words, visit, view } = context;
		const { _ } = words;
		if (view.phase !== "lobby") {
			this.#show("match", () => this.#match.begin());
			this.#dismissedMatch = 0;
			const side = [
				this.#players.draw(context, () => ({ title: _("Invite players"), body: this.#invitation.draw(words) })),
				view.you.role === "spectator" && this.#invitation.draw(words),
			];
			return { ...this.#match.draw(context), side, line: this.#match.line(context) };
		}
		const line = visit.toast?.(words) ?? { text: visit.ended ? "" : waitingFor(context) };
		const { standings } = view;
		if (standings && (standings.match !== this.#dismissedMatch || visit.ended)) {
			if (this.#results?.standings !== standings) this.#results = new Results(standings);
			this.#show("results", () => focusFirst(".bar .accent:enabled", ".verdict h2"));
			this.#match.board.show({ rows: standings.board }, words);
			const back = button(_("Back to Lobby"), () => (this.#dismissedMatch = standings.match), { class: "large" });
			const tools = visit.online && button(_("Review"), () => this.#askForReview(), { icon: "history" });
			const bar = visit.ended
				? button(_("Close"), this.#exit, { class: "large" })
				: [back, startButton(context, _("Rematch"))];
			const news = visit.toast ? line : { text: view.isHost ? "" : line.text };
			return { stage: this.#match.board.element, side: this.#results.draw(context), bar, tools, line: news };
		}
		this.#show("lobby", () => focusFirst(".next-match h2"));
		const stage = h(
			"div.lobby",
			{ inert: Boolean(this.#sheet) },
			nextMatch(context, renameForm(context)),
			h("section.card.roster", {}, this.#players.draw(context, null)),
			h("section.card.invite", {}, h("h2", {}, _("Invite players")), this.#invitation.draw(words)),
		);
		return { stage, bar: startButton(context, _("Start Game")), line };
	}

	#askForReview() {
		this.#wantsReview = true;
		if (this.#visit.review) return;
		this.#visit.send({ type: "get_review" });
		this.#visit.say(({ _ }) => ({ text: _("Working out the review…") }));
	}

	#closeReview() {
		this.#wantsReview = false;
		this.#reviewer?.pause();
	}

	/** @param {Context} context @param {Reviewer["review"]} review */
	#drawReview(context, review) {
		const { words, view } = context;
		const { _ } = words;
		if (this.#reviewer?.review !== review) this.#reviewer = new Reviewer(review, view.you.id, this.#changed);
		this.#show("review", () => focusFirst(".timeline input"));
		const header = [tool(_("Back"), "back", () => this.#closeReview()), h("h1.title", {}, _("Review"))];
		return { header, banners: banners(context), main: this.#reviewer.draw(words) };
	}

	/** @param {string} screen @param {() => void} takeFocus */
	#show(screen, takeFocus) {
		if (screen === this.#showing) return;
		this.#showing = screen;
		this.#sheet = null;
		this.#moveFocus = takeFocus;
	}

	/** @param {((context: Context) => Sheet) | null} sheet */
	#open(sheet) {
		if (!this.#sheet) this.#sheetOpener = document.activeElement;
		this.#sheet = sheet;
		const opener = this.#sheetOpener;
		this.#moveFocus = () => {
			if (sheet) focusFirst(".sheet");
			else if (opener instanceof HTMLElement) opener.focus();
		};
	}

	/** @param {Context} context */
	#askToLeave({ view }) {
		if (this.#showing === "match" && view.you.role === "player") this.#open((now) => leaveSheet(now, this.#exit));
		else this.#exit();
	}
}

/** @param {string[]} selectors */
function focusFirst(...selectors) {
	const found = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
	if (found instanceof HTMLElement) found.focus();
}
