// The strips under the header: being idle, a broken connection, and a word from the server.

/** @import { Context } from "./context.js" */
import { button, tool } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./explain.js";

/** @param {Context} context */
export function banners({ words, visit, view }) {
	const { _ } = words;
	const { trouble, notice } = visit;
	const waiting =
		trouble?.code === "shutdown"
			? _("The server has shut down. Waiting for it to come back…")
			: _("Connection lost. Getting your seat back…");
	const word = notice?.code?.startsWith("drain")
		? explain(words, { code: notice.code })
		: _("From the server: {text}", { text: notice?.text });
	const back = button(_("I Am Back"), () => visit.send({ type: "back" }), { disabled: !visit.online });
	return [
		view.you.idle && h("div.banner.idle", {}, h("p", {}, _("The room has stopped waiting for you.")), back),
		trouble && h("div.banner.trouble", {}, h("p", {}, visit.ended ? explain(words, trouble) : waiting)),
		notice &&
			h(
				"div.banner",
				{},
				h("p", {}, word),
				tool(_("Dismiss"), "cross", () => visit.dismissNotice()),
			),
	];
}
