// A room's screen: the lobby, the match or the results, and whichever sheet is open.

import { Reviewer } from "../review/review.js";
import { banner, banners } from "../shared/banners.js";
/** @import { Line, Visit } from "../shared/visit.js" */
import { button, renameForm, tool, zoomTools } from "../shared/controls.js";
import { h, letterOf } from "../shared/dom.js";
import { Invitation } from "../shared/invite.js";
import { nextMatch, startButton, waitingFor } from "../shared/lobby.js";
import { PlayerList, standingLine } from "../shared/players.js";
import { saveScoresButton } from "../shared/scores-csv.js";
import { focusFirst, helpSheet, leaveSheet, Sheets } from "../shared/sheets.js";
import { totalsButton } from "../shared/totals-sheet.js";
import { Match } from "./match.js";
import { Results } from "./results.js";

/** @typedef {{stage: Child, side?: Child, bar: Child, tools?: Child, line: Line}} Parts */

const FILLS = { good: "safe", bad: "danger", gold: "accent" };
const PHONE = matchMedia("(max-width: 640px), (max-height: 520px)");

export class RoomScreen {
	#players = new PlayerList();
	#results = /** @type {Results | null} */ (null);
	#reviewer = /** @type {Reviewer | null} */ (null);
	#dismissedMatch = 0;
	#seat = 0;
	#showing = "";
	#subject = "";
	#rearrangements = 0;
	#sheets = new Sheets();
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

	get canGoBack() {
		return this.#sheets.isOpen || this.#showing === "review";
	}

	/** Closes the open sheet, or else the review. */
	goBack() {
		if (this.#sheets.isOpen) this.#open(null);
		else this.#visit.reviews.wanted = false;
	}

	/** @param {Words} words @param {(words: Words) => Child} alertsSwitch */
	draw(words, alertsSwitch) {
		const { _ } = words;
		const visit = this.#visit;
		const { view } = visit;
		if (!view?.settings) return null;
		/** @type {Context} */
		const context = { words, visit, view, settings: view.settings, open: (sheet) => this.#open(sheet) };
		if (visit.reviews.wanted && visit.review?.players.length) return this.#drawReview(context, visit.review);
		const { stage, side, bar, tools, line } = this.#parts(context);
		const sheet = this.#sheets.draw(context);
		const isModal = Boolean(sheet) && this.#showing === "lobby";
		const state = [view.access.locked && _("Password needed"), view.access.closed && _("Closed to newcomers")];
		const header = [
			tool(_("Leave"), "back", () => this.#askToLeave(context), { disabled: isModal }),
			h("div.title", h("h1", _("Room: {room}", { room: view.room })), h("small", state.filter(Boolean).join(" · "))),
			this.#showing !== "lobby" && zoomTools(words, this.#match.board.viewport),
			tool(_("How to play"), "question", () => this.#open((now) => helpSheet(now, alertsSwitch(now.words)))),
		];
		const status = h("p", { role: "status", class: line.tone && FILLS[line.tone] }, line.text);
		const main = h(
			"main.room",
			{ "data-screen": this.#showing, "data-sheet": Boolean(sheet) },
			stage,
			h("div.bar", { key: this.#showing, inert: isModal }, bar),
			h("div.story", { inert: isModal }, status, tools),
			side && h("section.card.side", { key: this.#showing, hidden: Boolean(sheet) }, side),
			isModal && h("div.shade", { onclick: () => this.#open(null) }),
			sheet,
		);
		// A new host gets a button that starts the match, and a banner moves all else down.
		const layout = `${this.#rearrangements} ${view.phase === "lobby" && view.isHost} ${view.you.idle} ${!view.pause}`;
		return { header, banners: banners(context), main, layout };
	}

	/** Call this once what `draw` gave is in the document. */
	placeFocus() {
		this.#moveFocus?.();
		this.#moveFocus = null;
		this.#sheets.placeFocus(".standing button, .people");
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const target = /** @type {Element} */ (event.target);
		if (event.key === "Escape" && this.canGoBack) return this.goBack();
		if (this.#showing === "review") return this.#reviewer?.press(event);
		if (this.#showing === "lobby" || target.closest("input, .sheet")) return;
		if (event.ctrlKey || event.metaKey || event.altKey) return;
		this.#match.board.viewport.press(event.key);
		if (this.#showing !== "match") return;
		if (event.key.startsWith("Arrow") && !target.closest(".grid, .side")) this.#match.board.step(event);
		this.#match.press(letterOf(event));
	}

	/** @param {Context} context @returns {Parts} */
	#parts(context) {
		const { words, visit, view } = context;
		const { _ } = words;
		const isNewSeat = view.you.id !== this.#seat;
		this.#seat = view.you.id;
		if (view.phase !== "lobby") return this.#matchParts(context);
		const line = visit.toast?.(words) ?? { text: visit.ended ? "" : waitingFor(context) };
		const { standings } = view;
		// The end of a match that others played is no first screen. Last Results leads to it.
		if (isNewSeat && standings && !standings.you) this.#dismissedMatch = standings.match;
		if (standings && (standings.match !== this.#dismissedMatch || visit.ended)) {
			if (this.#results?.standings !== standings) this.#results = new Results(standings);
			this.#show("results", () => {
				document.querySelector(".people [aria-current]")?.scrollIntoView({ block: "nearest" });
				focusFirst(".verdict h2");
			});
			this.#match.board.show({ rows: standings.board }, words);
			const back = button(_("Back to Lobby"), () => (this.#dismissedMatch = standings.match), { class: "large" });
			const tools = visit.online && [
				view.isHost && saveScoresButton(context),
				totalsButton(context),
				standings.total > 0 && button(_("Review"), () => visit.reviews.open(), { key: "review", icon: "history" }),
			];
			const bar = visit.ended
				? button(_("Close"), this.#exit, { class: "large" })
				: [back, startButton(context, _("Rematch"))];
			const news = visit.toast ? line : { text: view.isHost && view.startsAt === null ? "" : line.text };
			return { stage: this.#match.board.element, side: this.#results.draw(context), bar, tools, line: news };
		}
		this.#show("lobby", () => focusFirst(".next-match h2"));
		const rename = (/** @type {string} */ name) => visit.send({ type: "rename", name });
		const stage = h(
			"div.lobby",
			{ inert: this.#sheets.isOpen },
			nextMatch(context, renameForm(words, view.you.name, rename)),
			h("section.card.roster", this.#players.draw(context)),
			h("section.card.invite", h("h2", _("Invite players")), this.#invitation.draw(words)),
		);
		const results = standings && button(_("Last Results"), () => (this.#dismissedMatch = 0), { class: "large" });
		return { stage, bar: [results, startButton(context, _("Start Game"))], tools: totalsButton(context), line };
	}

	/** @param {Context} context @returns {Parts} */
	#matchParts(context) {
		const { words, view } = context;
		this.#show("match", () => this.#match.begin(), `${view.match} ${view.you.role}`);
		this.#dismissedMatch = 0;
		const inviteSheet = this.#invitation.sheet();
		const { stage, ...parts } = { ...this.#match.draw(context), line: this.#match.line(context) };
		if (PHONE.matches) {
			const openList = () => this.#open(this.#players.sheet(inviteSheet));
			return { ...parts, stage: [!this.#sheets.isOpen && standingLine(context, openList), stage] };
		}
		const invitation = view.you.role === "spectator" && this.#invitation.draw(words);
		return { ...parts, stage, side: [this.#players.draw(context, inviteSheet), invitation] };
	}

	/** @param {Context} context @param {Reviewer["review"]} review */
	#drawReview(context, review) {
		const { words, visit, view } = context;
		const { _ } = words;
		if (this.#reviewer?.review !== review) this.#reviewer = new Reviewer(review, view.you.id, this.#changed);
		this.#show("review", () => focusFirst(".timeline input"));
		const { tools, main } = this.#reviewer.draw(words);
		const header = [tool(_("Back"), "back", () => this.goBack()), h("h1.title", _("Review")), tools];
		const toast = visit.toast && banner("toast", visit.toast(words).text);
		const countdown = view.startsAt !== null && h("div.banner", { role: "timer" }, h("p", waitingFor(context)));
		return { header, banners: [banners(context), countdown, toast], main, layout: String(this.#rearrangements) };
	}

	/** @param {string} screen @param {() => void} takeFocus @param {string} subject With another, it opens afresh. */
	#show(screen, takeFocus, subject = "") {
		if (screen === this.#showing && subject === this.#subject) return;
		this.#showing = screen;
		this.#subject = subject;
		this.#rearrangements++;
		this.#reviewer?.pause();
		this.#sheets.screenChanged();
		this.#moveFocus = takeFocus;
	}

	/** @param {SheetMaker | null} sheet */
	#open(sheet) {
		this.#sheets.open(sheet);
		this.#rearrangements++;
	}

	/** @param {Context} context */
	#askToLeave({ visit, view: { you, isHost, phase } }) {
		const hasStake = isHost || you.total || you.score || (phase !== "lobby" && you.role === "player");
		if (hasStake && !visit.ended) this.#open((now) => leaveSheet(now, this.#exit));
		else this.#exit();
	}
}
