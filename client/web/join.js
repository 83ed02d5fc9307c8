// The first screen: a nickname, and the server's rooms.

/** @import { Words } from "./language.js" */
/** @import { Rooms, Summary, Trouble } from "./messages.js" */
import { listRooms } from "./connection.js";
import { field, form, toggle, tool } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./explain.js";
import { icon } from "./icons.js";

const ROOM_NAME = /^[\w-]{1,32}$/;
const ABOUT_PASSWORD = ["needs_password", "bad_password"];

export class JoinScreen {
	#rooms = /** @type {Rooms | null} */ (null);
	#trouble = /** @type {Trouble | null} */ (null);
	#needsPassword = false;
	#password = "";
	#spectator = false;
	#room;
	#join;
	#changed;

	/** @param {string} room @param {(ticket: import("./connection.js").Ticket) => void} join @param {() => void} changed */
	constructor(room, join, changed) {
		this.#room = room;
		this.#join = join;
		this.#changed = changed;
	}

	/** The field that should have the focus. */
	get focus() {
		return ABOUT_PASSWORD.includes(this.#trouble?.code ?? "") ? "[name=password]" : "[name=name]";
	}

	/** @param {Trouble | null} trouble Why the last visit ended. */
	open(trouble) {
		this.#trouble = trouble?.code === "left" ? null : trouble;
		if (ABOUT_PASSWORD.includes(trouble?.code ?? "")) this.#needsPassword = true;
		else this.#listRooms(); // Not with a wrong password, which the server would count twice.
	}

	/** @param {Words} words @param {{name: string, busy: boolean, delay?: Trouble | null}} state */
	draw(words, { name, busy, delay }) {
		const trouble = delay ?? this.#trouble;
		const { _ } = words;
		const known = this.#rooms?.rooms.find(({ room }) => room === this.#roomName);
		const isNew = this.#rooms && !known && this.#roomName !== "main";
		const locked = this.#needsPassword || known?.locked;
		/** @typedef {{target: HTMLInputElement}} Typing */
		const password = field(locked ? _("Password") : _("Password (optional)"), "password", {
			type: "password",
			value: this.#password,
			oninput: (/** @type {Typing} */ { target }) => (this.#password = target.value),
		});
		const room = field(_("Room: choose one, or name a new one"), "room", {
			value: this.#room,
			autocapitalize: "none",
			oninput: (/** @type {Typing} */ { target }) => (this.#room = target.value),
		});
		return h(
			"main.join",
			{},
			h(
				"div.welcome",
				{},
				h("img", { src: "assets/logo.svg", alt: "" }),
				h("p", {}, _("Each round, call one cell: mine or not."), h("br"), _("Right calls on a cell share the pot.")),
			),
			form(
				"form.card",
				(typed) => busy || this.#submit(typed.name, typed.password),
				field(_("Nickname"), "name", { value: name, autocomplete: "nickname", enterkeyhint: "go" }),
				(locked || isNew) && password,
				toggle(_("Only watch"), this.#spectator, () => (this.#spectator = !this.#spectator)),
				h("button.accent.large", { "aria-disabled": busy }, busy ? _("Connecting…") : _("Join")),
				trouble && h("p.bad", { role: "alert" }, explain(words, trouble)),
			),
			h(
				"section.card",
				{},
				h(
					"div.heading",
					{},
					h(
						"h2",
						{},
						this.#rooms && this.#rooms.total > this.#rooms.rooms.length ? _("The fullest rooms") : _("Rooms"),
					),
					tool(_("List Rooms"), "again", () => this.#listRooms()),
				),
				h(
					"ul.rooms",
					{},
					this.#rooms?.rooms.map((summary) => this.#roomRow(words, summary)),
				),
				room,
			),
		);
	}

	get #roomName() {
		return this.#room.trim().toLowerCase() || "main";
	}

	/** @param {Words} words @param {Summary} summary */
	#roomRow({ _, ngettext }, { room, players, playing, locked, closed }) {
		const state = [
			locked && _("Password needed"),
			closed && _("Closed to newcomers"),
			playing && _("Playing"),
			ngettext("{count} player", "{count} players", players),
		];
		const props = { "aria-pressed": room === this.#roomName, onclick: () => (this.#room = room) };
		const text = state.filter(Boolean).join(" · ");
		return h("li", { key: room }, h("button", props, h("b", {}, room), locked && icon("lock"), h("small", {}, text)));
	}

	/** @param {string} name @param {string} [password] */
	#submit(name, password) {
		const room = this.#roomName;
		// The name becomes part of a URL, so a bad one would never reach the server's own check.
		this.#trouble = ROOM_NAME.test(room) ? null : { code: "bad_room" };
		if (this.#trouble) return;
		this.#join({ room, name: name.trim(), spectator: this.#spectator, password: password || undefined });
	}

	async #listRooms() {
		const answer = await listRooms("main", this.#password || undefined);
		if ("rooms" in answer) this.#rooms = answer;
		else if (answer.code === "bad_password") this.#needsPassword = true;
		else this.#trouble ??= answer;
		this.#changed();
	}
}
