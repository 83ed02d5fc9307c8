// A room on the big screen: the link that is always there, the lobby, match or ending, and a presenter's controls.

/** @import { Player, ServerEvent } from "../shared/messages.js" */
import { banner, banners } from "../shared/banners.js";
import { roomLink } from "../shared/connection.js";
import { button, toggle, tool } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { pauseButton } from "../shared/host-sheets.js";
import { Invitation } from "../shared/invite.js";
import { nextMatch, startButton } from "../shared/lobby.js";
import { PAGE } from "../shared/pager.js";
import { PlayerList } from "../shared/players.js";
import { saveScoresButton } from "../shared/scores-csv.js";
import { Sheets } from "../shared/sheets.js";
import { read, write } from "../shared/storage.js";
import { totalsButton } from "../shared/totals-sheet.js";
import { Ending } from "./ending.js";
import { lobby } from "./lobby.js";
import { Rounds } from "./round.js";
import { totals } from "./totals.js";

const LOGO = document.querySelector("link[rel=icon]")?.getAttribute("href");
const KEPT_TOTALS = "minepot screen totals";

export class BigScreen {
	sheets = new Sheets();
	#ending = /** @type {Ending | null} */ (null);
	#matchIsRunning = false;
	/** The table that stands in place of the lobby. @type {import("../shared/totals.js").Span | undefined} */
	#keptTotals = read("sessionStorage", KEPT_TOTALS)?.span;
	/** Broadcasts name 100 seats, a presenter's among them, so the last of 100 players is on the second page. */
	#secondPage = /** @type {Player[]} */ ([]);
	#playerList = new PlayerList();
	#invitation;
	#rounds;
	#sounds;

	/** @param {Context["visit"]} visit @param {import("./sounds.js").Sounds} sounds @param {() => void} changed */
	constructor(visit, sounds, changed) {
		this.visit = visit;
		this.#sounds = sounds;
		this.#invitation = new Invitation(visit, changed);
		this.#rounds = new Rounds(visit, sounds);
		visit.listeners.add((event) => this.#hear(event));
	}

	/** It gives null while the screen has no seat. @param {Words} words */
	draw(words) {
		const { visit } = this;
		const { view } = visit;
		if (!view?.settings || (visit.ended && !this.#ending?.step)) return null;
		/** @type {Context} */
		const context = { words, visit, view, settings: view.settings, open: (sheet) => this.sheets.open(sheet) };
		this.#ending?.advance(context);
		const { info, stage } = this.#parts(context);
		const toast = visit.toast?.(words);
		const sheet = this.sheets.draw(context);
		return {
			banners: [banners(context), toast?.tone === "bad" && banner("danger", toast.text)],
			main: h("main", h("div.info", info, this.#wayIn(context)), stage),
			controls: this.#controls(context),
			sheet,
			// At a match's end, Rematch appears where Players was.
			layout: `${view.phase === "lobby"} ${sheet?.props["aria-label"]}`,
		};
	}

	/** @param {ServerEvent} event */
	#hear(event) {
		this.#rounds.hear(event);
		if (event.type === "welcome") {
			// The host may have erased someone meanwhile, and a spectator is not sent the standings again.
			this.#ending = null;
			this.#matchIsRunning = false;
		} else if (event.type === "match") {
			this.#ending = null;
			this.#matchIsRunning = true;
			this.sheets.screenChanged();
		} else if (event.type === "standings" && this.#matchIsRunning) {
			this.#ending = new Ending(event, this.#sounds);
			this.#matchIsRunning = false;
			this.visit.send({ type: "get_review" });
			this.visit.totals.table("evening"); // Asked for early, so that its step does not open on an empty table.
		} else if (event.type === "standings" && this.#ending) {
			this.#ending.standings = event;
		} else if (event.type === "totals_changed" && this.#ending?.step) {
			this.visit.send({ type: "get_review" });
		} else if (event.type === "review") {
			this.#ending?.reviewArrived();
		} else if (event.type === "roster") {
			if (event.total > PAGE) this.visit.send({ type: "list_players", order: "list", offset: PAGE, limit: PAGE });
			else this.#secondPage = [];
		} else if (event.type === "players" && event.order === "list" && event.offset === PAGE) {
			this.#secondPage = event.players;
		}
	}

	/** @param {Context} context */
	#parts(context) {
		const { view, settings } = context;
		if (view.phase !== "lobby" || this.#ending?.step === "reveal") return this.#rounds.draw(context);
		const seats = [...new Map([...this.#secondPage, ...view.listed].map((seat) => [seat.id, seat])).values()];
		const players = seats.filter(({ role }) => role !== "spectator").sort((a, b) => a.id - b.id);
		const count = view.total - (seats.length - players.length);
		const size = h("p.muted", context.words._("Board"), ` ${settings.cols} × ${settings.rows}`);
		const info = h("div.emblem", h("img", { src: LOGO, alt: "" }), h("b", "Minepot"), size);
		const ending = this.#ending;
		if (ending?.step === "totals") return { info, stage: totals(context, "evening", ending.standings.players) };
		if (ending?.step) return { info, stage: ending.draw(context) };
		return { info, stage: this.#keptTotals ? totals(context, this.#keptTotals) : lobby(context, players, count) };
	}

	/** @param {Context} context */
	#wayIn({ words, view }) {
		const { _ } = words;
		const { closed, locked } = view.access;
		return h(
			"div.way-in",
			h("h1", closed ? _("Closed to newcomers") : locked ? _("Password needed") : _("Scan to play")),
			this.#invitation.qrCode(words),
			h("b", this.#invitation.link.replace("http://", "")),
		);
	}

	/** @param {Context} context @param {import("../shared/totals.js").Span} span */
	#keepSwitch({ words: { _ } }, span) {
		const isKept = this.#keptTotals === span;
		return toggle(_("Keep on the big screen"), isKept, () => {
			this.#keptTotals = isKept ? undefined : span;
			this.#ending = null;
			write("sessionStorage", KEPT_TOTALS, { span: this.#keptTotals });
		});
	}

	/** @param {Context} context */
	#controls(context) {
		const { words, view, open } = context;
		const { _ } = words;
		const between = view.phase === "lobby";
		const played = view.standings || view.listed.some(({ total }) => total);
		const settingsSheet = (/** @type {Context} */ now) => ({ title: now.words._("Settings"), body: nextMatch(now) });
		// At this address, and not at the invitation's, the browser has the host key.
		const play = () => window.open(roomLink(view.room), "_blank", "noopener");
		return [
			tool(_("Invite"), "invite", () => open(this.#invitation.sheet())),
			this.#ending?.step && tool(_("Skip"), "next", () => this.#ending?.next()),
			between && totalsButton(context, (now, span) => this.#keepSwitch(now, span)),
			this.visit.connection.ticket.presenter && [
				pauseButton(context),
				button(_("Players"), () => open(this.#playerList.sheet()), { key: "players", class: "players" }),
				between && button(_("Play Too"), play, { key: "play" }),
				between && button(_("Settings"), () => open(settingsSheet), { key: "settings" }),
				between && played && saveScoresButton(context),
				between && startButton(context, played ? _("Rematch") : _("Start Game")),
			],
		];
	}
}
