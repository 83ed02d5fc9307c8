// A room on the big screen: the link that is always there, the lobby, match or ending, and a presenter's controls.

/** @import { Context, Sheet } from "../shared/context.js" */
/** @import { Player, ServerEvent } from "../shared/messages.js" */
import { banners } from "../shared/banners.js";
import { button, tool } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { Invitation } from "../shared/invite.js";
import { nextMatch, startButton } from "../shared/lobby.js";
import { PAGE } from "../shared/pager.js";
import { PlayerList } from "../shared/players.js";
import { saveScoresButton } from "../shared/scores-csv.js";
import { sheetFrame } from "../shared/sheets.js";
import { Ending } from "./ending.js";
import { lobby } from "./lobby.js";
import { Rounds } from "./round.js";

const LOGO = document.querySelector("link[rel=icon]")?.getAttribute("href");

export class BigScreen {
	#ending = /** @type {Ending | null} */ (null);
	#sheet = /** @type {((context: Context) => Sheet) | null} */ (null);
	/** Broadcasts name 100 seats, a presenter's among them, so the last of 100 players is on the second page. */
	#secondPage = /** @type {Player[]} */ ([]);
	#playerList = new PlayerList();
	#invitation;
	#rounds;
	#sounds;
	#presenter;

	/**
	 * @param {Context["visit"]} visit @param {import("./sounds.js").Sounds} sounds
	 * @param {boolean} presenter @param {() => void} changed
	 */
	constructor(visit, sounds, presenter, changed) {
		this.visit = visit;
		this.#sounds = sounds;
		this.#presenter = presenter;
		this.#invitation = new Invitation(visit, changed);
		this.#rounds = new Rounds(visit, sounds);
		visit.listeners.add((event) => this.#hear(event));
	}

	/** @param {((context: Context) => Sheet) | null} sheet */
	open(sheet) {
		this.#sheet = sheet;
	}

	/** It gives null while the screen has no seat. @param {Context["words"]} words */
	draw(words) {
		const { visit } = this;
		const { view } = visit;
		if (!view?.settings || (visit.ended && !this.#ending?.step)) return null;
		/** @type {Context} */
		const context = { words, visit, view, settings: view.settings, open: (sheet) => this.open(sheet) };
		this.#ending?.advance(context);
		const { info, stage } = this.#parts(context);
		const toast = visit.toast?.(words);
		const sheet = this.#sheet?.(context);
		return {
			banners: [banners(context), toast?.tone === "bad" && h("div.banner.trouble", {}, h("p", {}, toast.text))],
			main: h("main", {}, h("div.info", {}, info, this.#wayIn(context)), stage),
			controls: this.#controls(context),
			sheet: sheet && sheetFrame(context, sheet),
			// At a match's end, Rematch appears where Players was.
			layout: `${view.phase === "lobby"} ${sheet?.title}`,
		};
	}

	/** @param {ServerEvent} event */
	#hear(event) {
		this.#rounds.hear(event);
		if (event.type === "match") {
			this.#ending = this.#sheet = null;
		} else if (event.type === "standings") {
			this.#ending = new Ending(event, this.#sounds);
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
		const size = h("p.muted", {}, context.words._("Board"), ` ${settings.cols} × ${settings.rows}`);
		return {
			info: h("div.emblem", {}, h("img", { src: LOGO, alt: "" }), h("b", {}, "Minepot"), size),
			stage: this.#ending?.step ? this.#ending.draw(context, players) : lobby(context, players, count),
		};
	}

	/** @param {Context} context */
	#wayIn({ words: { _ }, view }) {
		const { link } = this.#invitation;
		const { closed, locked } = view.access;
		return h(
			"div.way-in",
			{},
			h("h1", {}, closed ? _("Closed to newcomers") : locked ? _("Password needed") : _("Scan to play")),
			h("img", { src: `assets/qr.svg?link=${encodeURIComponent(link)}`, alt: _("A QR code of the link") }),
			h("b", {}, link.replace("http://", "")),
		);
	}

	/** @param {Context} context */
	#controls(context) {
		const { words, view, open } = context;
		const { _ } = words;
		const between = view.phase === "lobby";
		const played = view.standings || view.listed.some(({ total }) => total);
		/** @type {Record<string, (context: Context) => Sheet>} */
		const sheets = {
			invite: (now) => ({ title: now.words._("Invite players"), body: this.#invitation.draw(now.words) }),
			players: (now) => ({ title: now.words._("Players"), body: this.#playerList.draw(now, null) }),
			settings: (now) => ({ title: now.words._("Settings"), body: nextMatch(now) }),
		};
		return [
			tool(_("Invite"), "invite", () => open(sheets.invite)),
			this.#ending?.step && tool(_("Skip"), "next", () => this.#ending?.next()),
			this.#presenter && [
				button(_("Players"), () => open(sheets.players)),
				between && button(_("Settings"), () => open(sheets.settings)),
				between && played && saveScoresButton(context),
				between && startButton(context, played ? _("Rematch") : _("Start Game")),
			],
		];
	}
}
