// The room's link, and a code to scan for it.

import { roomLink } from "./connection.js";
import { choice, tool } from "./controls.js";
import { h } from "./dom.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

export class Invitation {
	#links;
	#chosen;
	#visit;

	/** @param {import("./visit.js").Visit} visit @param {() => void} changed */
	constructor(visit, changed) {
		const { room } = visit.connection.ticket;
		this.#visit = visit;
		this.#chosen = roomLink(room);
		this.#links = [this.#chosen];
		fetch("assets/invite.json")
			.then((response) => response.json())
			.then((/** @type {{links: string[], public?: string | null}} */ invite) => {
				// On the server's own machine this page's address may be localhost, which is no use to a guest.
				const nearby = LOOPBACK.test(location.hostname) ? invite.links : [];
				const bases = invite.public ? [invite.public] : nearby;
				if (bases.length) this.#links = bases.map((base) => roomLink(room, base));
				this.#chosen = this.#links[0];
				changed();
			})
			.catch(() => {}); // The page's own link stands.
	}

	get link() {
		return this.#chosen;
	}

	/** @param {import("./language.js").Words} words */
	draw({ _ }) {
		const link = this.#chosen;
		const hosts = Object.fromEntries(this.#links.map((each) => [each, new URL(each).hostname]));
		return h(
			"div.invitation",
			{},
			h("img", { src: `assets/qr.svg?link=${encodeURIComponent(link)}`, alt: _("A QR code of the link") }),
			h(
				"div.row",
				{},
				h("code", {}, link),
				tool(_("Copy Link"), "copy", () => this.#copy()),
			),
			h(
				"small",
				{},
				LOOPBACK.test(new URL(link).hostname)
					? _("This link works on this computer only.")
					: _("Scan the code or open the link, on any phone or computer."),
			),
			this.#links.length > 1 && choice(_("Addresses"), hosts, link, (each) => (this.#chosen = each)),
		);
	}

	/** `navigator.clipboard` is missing on plain http, which is where most games are played. */
	#copy() {
		const code = document.querySelector(".sheet code") ?? document.querySelector("code");
		if (code) getSelection()?.selectAllChildren(code);
		if (!document.execCommand("copy")) return;
		this.#visit.say(({ _ }) => ({ text: _("Copied {address}", { address: this.#chosen }) }));
	}
}
