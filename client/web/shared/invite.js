// The room's link, and a code to scan for it.

import { roomLink } from "./connection.js";
import { choice, tool } from "./controls.js";
import { h } from "./dom.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

export class Invitation {
	#links;
	#visit;

	/** @param {import("./visit.js").Visit} visit @param {() => void} changed */
	constructor(visit, changed) {
		const { room } = visit.connection.ticket;
		this.#visit = visit;
		this.link = roomLink(room);
		this.#links = [this.link];
		fetch("assets/invite.json")
			.then((response) => response.json())
			.then((/** @type {{links: string[], public?: string | null}} */ invite) => {
				// On the server's own machine this page's address may be localhost, which is no use to a guest.
				const nearby = LOOPBACK.test(location.hostname) ? invite.links : [];
				const bases = invite.public ? [invite.public] : nearby;
				if (bases.length) this.#links = bases.map((base) => roomLink(room, base));
				this.link = this.#links[0];
				changed();
			})
			.catch(() => {}); // The page's own link stands.
	}

	/** @returns {SheetMaker} */
	sheet() {
		return ({ words }) => ({ title: words._("Invite players"), body: this.draw(words) });
	}

	/** @param {Words} words */
	qrCode({ _ }) {
		return h("img", { src: `assets/qr.svg?link=${encodeURIComponent(this.link)}`, alt: _("A QR code of the link") });
	}

	/** @param {Words} words */
	draw(words) {
		const { _ } = words;
		const { link } = this;
		const hosts = Object.fromEntries(this.#links.map((each) => [each, new URL(each).hostname]));
		const hint = LOOPBACK.test(new URL(link).hostname)
			? _("This link works on this computer only.")
			: _("Scan the code or open the link, on any phone or computer.");
		const copy = tool(_("Copy Link"), "copy", () => this.#copy());
		return h(
			"div.invitation",
			this.qrCode(words),
			h("div.row", h("code", link), copy),
			h("small", hint),
			this.#links.length > 1 && choice(_("Addresses"), hosts, link, (each) => (this.link = each)),
		);
	}

	/** `navigator.clipboard` is missing on plain http, which is where most games are played. */
	#copy() {
		const code = document.querySelector(".sheet code") ?? document.querySelector("code");
		if (code) getSelection()?.selectAllChildren(code);
		if (!document.execCommand("copy")) return;
		this.#visit.say(({ _ }) => ({ text: _("Copied {address}", { address: this.link }) }));
	}
}
