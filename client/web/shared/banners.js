// The strips under the header: being idle, a pause, a broken connection, and a word from the server.

import { button, tool } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./explain.js";

/** @param {Context} context */
export function banners({ words, visit, view }) {
	const { _ } = words;
	const notice = visit.notices.shown;
	const word = notice?.code?.startsWith("drain")
		? explain(words, { code: notice.code })
		: _("From the server: {text}", { text: notice?.text });
	const back = button(_("I Am Back"), () => visit.send({ type: "back" }), { disabled: !visit.online });
	const resume = visit.inCharge && button(_("Resume"), () => visit.send({ type: "pause", paused: false }));
	const dismiss = tool(_("Dismiss"), "cross", () => visit.notices.dismiss());
	return [
		view.you.idle && banner("idle", _("The room has stopped waiting for you."), back),
		view.pause && banner("paused", pauseNews(words, view.pause), resume),
		troubleBanner(words, visit),
		notice && banner("notice", word, dismiss),
	];
}

/** @param {string} kind @param {string} text @param {Child} [answer] */
export function banner(kind, text, answer) {
	return h(`div.banner.${kind}`, h("p", text), answer);
}

/** @param {Words} words @param {import("./messages.js").Paused} pause */
function pauseNews({ _ }, { by: name }) {
	return name ? _("{name} paused the match.", { name }) : _("The match is paused.");
}

/** @param {Words} words @param {Context["visit"]} visit */
function troubleBanner(words, visit) {
	const { _ } = words;
	const { trouble, state } = visit;
	if (!trouble) return null;
	const waiting =
		trouble.code === "shutdown"
			? _("The server has shut down. Waiting for it to come back…")
			: _("Connection lost. Getting your seat back…");
	const stranded = state === "stranded";
	const text = stranded ? _("The server has been out of reach for 5 minutes.") : waiting;
	const retry = stranded && button(_("Try Again"), () => visit.wake());
	return banner("danger", visit.ended ? explain(words, trouble) : text, retry);
}
