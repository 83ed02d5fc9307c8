// The first screen: a nickname, and the server's rooms.

/** @import { Rooms, RoomSummary } from "../shared/messages.js" */
/** @import { Ticket, Trouble } from "../shared/connection.js" */
import { listRooms, roomLink } from "../shared/connection.js";
import { button, field, form, nicknameField, toggle, tool } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { explain } from "../shared/explain.js";
import { icon } from "../shared/icons.js";

/** @typedef {{target: HTMLInputElement}} Typing */

const ROOM_NAME = /^[\w-]{1,32}$/;
const ABOUT_PASSWORD = ["needs_password", "bad_password", "was_locked"];

export class JoinScreen {
	#rooms = /** @type {Rooms | null} */ (null);
	#trouble = /** @type {Trouble | null} */ (null);
	/** A seat that another tab plays. */
	#elsewhere = /** @type {Ticket | undefined} */ (undefined);
	#serverIsLocked = false;
	#needsPassword = false;
	#password = "";
	#spectator = false;
	#room;
	#join;
	#changed;

	/** @param {string} room @param {(ticket: Ticket) => void} join @param {() => void} changed */
	constructor(room, join, changed) {
		this.#room = room;
		this.#join = join;
		this.#changed = changed;
	}

	/** The field that should have the focus. */
	get focus() {
		if (this.#elsewhere) return ".elsewhere button";
		return ABOUT_PASSWORD.includes(this.#trouble?.code ?? "") ? "[name=password]" : "[name=name]";
	}

	/** @param {import("../shared/visit.js").Visit | null} last The visit that has just ended. */
	open(last) {
		const trouble = last?.trouble ?? null;
		this.#elsewhere = last?.isInAnotherTab ? last.connection.ticket : undefined;
		if (last?.view) this.#forgetPassword();
		this.#trouble = trouble?.code === "left" ? null : trouble;
		if (ABOUT_PASSWORD.includes(trouble?.code ?? "")) this.#needsPassword = true;
		// The server would count a wrong password twice.
		if (trouble?.code !== "bad_password") this.#listRooms();
	}

	/** @param {Words} words @param {{name: string, busy: boolean, delay?: Trouble | null}} state */
	draw(words, { name, busy, delay }) {
		const trouble = delay ?? (this.#elsewhere ? null : this.#trouble);
		const { _ } = words;
		const known = this.#rooms?.rooms.find(({ room }) => room === this.#roomName);
		const isNew = this.#rooms && !known && this.#roomName !== "main";
		const locked = this.#serverIsLocked || this.#needsPassword || known?.locked;
		const password = field(locked ? _("Password") : _("Password (optional)"), "password", {
			type: "password",
			value: this.#password,
			oninput: (/** @type {Typing} */ { target }) => (this.#password = target.value),
		});
		return h(
			"main.join",
			h(
				"div.welcome",
				h("img", { src: document.querySelector("[rel=icon]")?.getAttribute("href"), alt: "" }),
				h("p", _("Each round, call one cell: mine or not."), h("br"), _("Right calls on a cell share the pot.")),
			),
			this.#offer(words, busy),
			form(
				"form.card",
				(typed) => this.#submit(typed.name, typed.password),
				nicknameField(words, name, { autocomplete: "nickname", enterkeyhint: "go" }),
				(locked || isNew) && password,
				toggle(_("Only watch"), this.#spectator, () => (this.#spectator = !this.#spectator)),
				h(
					this.#elsewhere ? "button.large" : "button.accent.large",
					{ "aria-disabled": busy || null, formnovalidate: true },
					busy ? _("Connecting…") : _("Join"),
				),
				trouble && h("p.bad", { role: "alert" }, explain(words, trouble)),
			),
			this.#roomList(words),
		);
	}

	/** @param {Words} words */
	#roomList(words) {
		const { _ } = words;
		const { rooms = [], total = 0 } = this.#rooms ?? {};
		const title = h("h2", total > rooms.length ? _("The fullest rooms") : _("Rooms"));
		const again = tool(_("List Rooms"), "again", () => this.#listRooms());
		const rows = rooms.map((summary) => this.#roomRow(words, summary));
		const room = field(_("Room: choose one, or name a new one"), "room", {
			value: this.#room,
			autocapitalize: "none",
			oninput: (/** @type {Typing} */ { target }) => this.#choose(target.value),
		});
		const links = ROOM_NAME.test(this.#roomName) && [
			h("a", { href: `${roomLink(this.#roomName)}?screen` }, _("Big screen")),
			h("a", { href: `${roomLink(this.#roomName)}?screen=host` }, _("Host on the big screen")),
		];
		const heading = h("div.heading", title, again);
		return h("section.card", heading, h("ul.rooms", rows), room, links && h("p.links", links));
	}

	/** @param {Words} words @param {boolean} busy */
	#offer(words, busy) {
		if (!this.#elsewhere || !this.#trouble) return null;
		const { _ } = words;
		const { room, name, spectator, key, password } = this.#elsewhere;
		const resume = () => this.#join({ room, name, spectator, key, password });
		return h(
			"section.card.elsewhere",
			h("p", { role: "alert" }, explain(words, this.#trouble), " ", _("Another nickname is another player.")),
			button(_("Continue as {name}", { name }), resume, { class: "accent large", "aria-disabled": busy || null }),
		);
	}

	get #roomName() {
		return this.#room.trim().toLowerCase() || "main";
	}

	/** @param {string} room */
	#choose(room) {
		this.#room = room;
		this.#forgetPassword();
	}

	/** One room's password must not lock the next. The server's is the same for all of its rooms. */
	#forgetPassword() {
		this.#needsPassword = false;
		if (!this.#serverIsLocked) this.#password = "";
	}

	/** @param {Words} words @param {RoomSummary} summary */
	#roomRow({ _, ngettext }, { room, players, playing, locked, closed }) {
		const state = [
			locked && _("Password needed"),
			closed && _("Closed to newcomers"),
			playing && _("Playing"),
			ngettext("{count} player", "{count} players", players),
		];
		const props = { "aria-pressed": room === this.#roomName, onclick: () => this.#choose(room) };
		const text = state.filter(Boolean).join(" · ");
		return h("li", { key: room }, h("button", props, h("b", room), locked && icon("lock"), h("small", text)));
	}

	/** @param {string} name @param {string} [password] */
	#submit(name, password) {
		const room = this.#roomName;
		// The name becomes part of a URL, so a bad one would never reach the server's own check.
		this.#trouble = ROOM_NAME.test(room) ? null : { code: "bad_room" };
		this.#elsewhere = undefined;
		if (this.#trouble) return;
		this.#join({ room, name: name.trim(), spectator: this.#spectator, password: password || undefined });
	}

	async #listRooms() {
		const answer = await listRooms(this.#serverIsLocked ? this.#password : undefined);
		if ("rooms" in answer) this.#rooms = answer;
		else if (ABOUT_PASSWORD.includes(answer.code)) this.#serverIsLocked = true;
		else this.#trouble ??= answer;
		this.#changed();
	}
}
