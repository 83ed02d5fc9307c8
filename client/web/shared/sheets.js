// The panels that open beside the board: help, and the questions that the host is asked.

/** @import { Context, Sheet } from "./context.js" */
/** @import { Player, Request } from "./messages.js" */
import { button, field, form, toggle, tool } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./narration.js";

/** @param {Context} context @param {Sheet} sheet */
export function sheetFrame({ words: { _ }, open }, { title, body }) {
	const close = tool(_("Close"), "cross", () => open(null));
	const heading = h("div.heading", {}, h("h2", {}, title), close);
	return h("section.card.sheet", { role: "dialog", "aria-label": title, tabindex: -1 }, heading, body);
}

/** @param {Context} context @param {import("./dom.js").Child} alertsSwitch @returns {Sheet} */
export function helpSheet({ words: { _ }, view }, alertsSwitch) {
	const pot = view.pot || 5;
	const keys = [
		[_("Arrows"), _("Choose a cell")],
		["M", _("Mine")],
		["N", _("Not a mine")],
		[_("Right click, F"), _("Private note")],
		["L", _("Last round")],
		["O", _("Odds")],
		["+ − 0", _("Zoom")],
	];
	const body = [
		h("p", {}, _("A number counts the mines around it."), " ", _("Each round, call one cell: mine or not.")),
		h("p", {}, _("Choose a hidden cell, then press Mine or Not a mine. A call is final.")),
		h(
			"p",
			{},
			_(
				"A right call wins the pot, {pot} points, shared among all who made it. A wrong call costs a third of that: {loss} if you are alone. No pick scores 0.",
				{ pot, loss: Math.ceil(pot / 3) },
			),
		),
		h("p.row", {}, h("span.tally.safe", {}, 2), _("Not a mine"), h("span.tally.mine", {}, 1), _("Mine")),
		h("p", {}, _("Tap a called cell to see who called it. The flag marks a cell for you alone.")),
		alertsSwitch,
		h(
			"dl.keys",
			{},
			keys.map(([key, effect]) => [h("dt", {}, key), h("dd", {}, effect)]),
		),
	];
	return { title: _("How to play"), body };
}

/** @param {Context} context @param {() => void} leave @returns {Sheet} */
export function leaveSheet(context, leave) {
	const { words, view } = context;
	const { _ } = words;
	const text = [
		_("You give up your seat and your points."),
		view.isHost && _("You are the host. Someone else takes over."),
	];
	const answer = button(_("Leave"), leave, { class: "danger" });
	return { title: _("Leave the room?"), body: question(context, text.filter(Boolean).join(" "), answer) };
}

/** @param {Context} context @returns {Sheet} */
export function stopSheet(context) {
	const { _ } = context.words;
	const text = _("It ends for everyone, with the scores so far.");
	return {
		title: _("Stop the match?"),
		body: question(context, text, order(context, _("Stop Game"), { type: "stop" })),
	};
}

/** @param {Context} context @param {Player} player @returns {Sheet} */
export function kickSheet(context, player) {
	const { _, ngettext } = context.words;
	const { banReach } = context.visit.kicks;
	const others = banReach?.player === player.id ? banReach.others : null;
	const kick = { type: "kick", player: player.id };
	const sharing = others
		? ngettext(
				"{count} other player here shares that address, and stays.",
				"{count} other players here share that address, and stay.",
				others,
			)
		: _("Nobody else here shares that address.");
	const ban = !player.strategy && order(context, _("Kick and Ban"), { ...kick, ban: true }, others === null);
	const text = [_("They lose their seat in this room.")];
	if (ban && others !== null) text.push(_("A ban keeps newcomers from their address out of this room."), sharing);
	if (ban && others && banReach?.yours)
		text.push(_("That address is yours too: once you leave, you cannot come back."));
	const title = _("Remove {name}?", { name: nameOf(context.words, player) });
	return { title, body: question(context, text.join(" "), [order(context, _("Kick"), kick), ban]) };
}

/** @param {Context} context @returns {Sheet} */
export function accessSheet({ words: { _, ngettext }, visit, view, open }) {
	const { closed, locked, bans } = view.access;
	const liftBans = () => visit.send({ type: "set_access", lift_bans: true });
	/** @param {string} password */
	function setPassword(password) {
		visit.send({ type: "set_access", password });
		open(null);
	}
	const body = form(
		"form.stack",
		(typed) => setPassword(typed.password),
		toggle(_("Closed to newcomers"), closed, () => visit.send({ type: "set_access", closed: !closed })),
		bans > 0 && button(ngettext("Lift {count} Ban", "Lift {count} Bans", bans), liftBans),
		field(_("New password"), "password", { required: true, autocapitalize: "none" }),
		h(
			"div.buttons",
			{},
			locked && button(_("Remove Password"), () => setPassword("")),
			h("button.accent", {}, _("Set Password")),
		),
	);
	return { title: _("Room access"), body };
}

/** @param {Context} context @returns {Sheet} */
export function customSheet({ words: { _ }, visit, settings, open }) {
	/** @param {string} label @param {"rows" | "cols" | "mines"} name @param {number} min @param {number} max */
	function count(label, name, min, max) {
		return field(label, name, { type: "number", value: settings[name], min, max, required: name !== "mines" });
	}
	/** @param {string} label @param {"match_ms" | "round_ms" | "hold_ms"} name @param {number} min @param {number} max */
	function seconds(label, name, min, max) {
		return field(label, name, { type: "number", step: "any", value: settings[name] / 1000, min, max, required: true });
	}
	/** @param {Record<string, string>} typed */
	function apply(typed) {
		const [rows, cols] = [Number(typed.rows), Number(typed.cols)];
		const times = ["match_ms", "round_ms", "hold_ms"].map((name) => [name, Math.round(Number(typed[name]) * 1000)]);
		const mines = typed.mines ? Number(typed.mines) : undefined;
		visit.send({ type: "configure", rows, cols, mines, ...Object.fromEntries(times) });
		open(null);
	}
	/**
	 * The board keeps its share of mines until they are typed. The browser refuses more than fit, and says so.
	 * @param {{currentTarget: HTMLElement, target: HTMLElement}} event
	 */
	function oninput({ currentTarget, target }) {
		const [cols, rows, mines] = currentTarget.querySelectorAll("input");
		const cells = Number(cols.value) * Number(rows.value);
		mines.max = String(cells - 1);
		if (target === mines) mines.dataset.typed = "yes";
		if (mines.dataset.typed) return;
		const share = settings.mines / (settings.rows * settings.cols);
		mines.value = String(Math.max(Math.min(Math.round(share * cells), cells - 1), 1));
	}
	const fields = [
		count(_("Columns"), "cols", 2, 100),
		count(_("Rows"), "rows", 2, 100),
		count(_("Mines"), "mines", 1, settings.rows * settings.cols - 1),
		seconds(_("Match (seconds)"), "match_ms", 0.1, 86_400),
		seconds(_("Round (seconds)"), "round_ms", 0.05, 600),
		seconds(_("Hold (seconds)"), "hold_ms", 0, 60),
	];
	const body = form("form.stack", apply, h("div.fields", { oninput }, fields), h("button.accent", {}, _("Apply")));
	return { title: _("Custom board"), body };
}

/** @param {Context} context @param {string} text @param {import("./dom.js").Child} answers */
function question({ words: { _ }, open }, text, answers) {
	return [
		h("p", {}, text),
		h(
			"div.buttons",
			{},
			button(_("Cancel"), () => open(null)),
			answers,
		),
	];
}

/** @param {Context} context @param {string} caption @param {Request} request */
function order({ visit, open }, caption, request, disabled = false) {
	function send() {
		visit.send(request);
		open(null);
	}
	return button(caption, send, { class: "danger", disabled });
}
