// What the host is asked before an order. One who only stands in is offered only what the server lets them do.

/** @import { Player, Request, TotalsRow } from "./messages.js" */
import { button, field, form, renameForm, toggle, tool } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./narration.js";
import { question } from "./sheets.js";
import { allTotals } from "./totals.js";

/** @typedef {Partial<Player> & {id: number, name: string, gone?: boolean}} Target `gone` is one who has no seat. */

/** The buttons beside a player's name. @param {Context} context @param {Target} player */
export function playerTools({ words, visit, view, open }, player) {
	const { _ } = words;
	const name = nameOf(words, player);
	// Whoever a stand-in stands in for is away, and out of their reach.
	if (!visit.inCharge || (view.isStandIn && !player.connected)) return null;
	const manage = tool(_("Manage {name}", { name }), "pencil", () => open((now) => playerSheet(now, player)));
	if (player.id === view.you.id) return mayMerge(view, player) && manage; // The host can have a new phone too.
	function askToKick() {
		if (!player.strategy && !view.isStandIn) visit.send({ type: "check_ban", player: player.id });
		open(kickSheet(player));
	}
	const label = player.gone ? _("Ban or erase {name}", { name }) : _("Kick {name}", { name });
	return [manage, !player.owner && tool(label, "cross", askToKick)];
}

/** @param {Context["view"]} view @param {Target} player */
function mayAppoint(view, { gone, strategy, role }) {
	return !view.isStandIn && !gone && !strategy && role !== "spectator";
}

/** @param {Context["view"]} view @param {Target} player */
function mayMerge(view, player) {
	return mayAppoint(view, player) && player.member && view.phase === "lobby";
}

/** @param {Context} context */
export function pauseButton({ words: { _ }, visit, view }) {
	const turn = () => visit.send({ type: "pause", paused: !view.pause });
	const mayPause = visit.inCharge && view.phase !== "lobby" && !visit.notices.draining;
	return mayPause && tool(_("Pause"), "pause", turn, { "aria-pressed": Boolean(view.pause) });
}

/** @param {Context} context @returns {Sheet} */
export function stopSheet(context) {
	const { _ } = context.words;
	const stop = order(context, _("Stop Game"), { type: "stop" });
	return question(context, _("Stop the match?"), _("It ends for everyone, with the scores so far."), stop);
}

/** @param {Target} player @returns {SheetMaker} */
function kickSheet(player) {
	let erases = true;
	return (context) => {
		const { words, visit, view } = context;
		const { _, ngettext } = words;
		const reach = visit.kicks.banReach?.player === player.id ? visit.kicks.banReach : null;
		const mayBan = !player.strategy && !view.isStandIn;
		const kick = /** @type {const} */ ({ type: "kick", player: player.id, erase: erases && !view.isStandIn });
		const text = [player.gone ? _("They have no seat in this room.") : _("They lose their seat in this room.")];
		if (mayBan && reach) {
			const sharing = ngettext(
				"{count} other player here shares that address, and stays.",
				"{count} other players here share that address, and stay.",
				reach.others,
			);
			text.push(_("A ban keeps newcomers from their address out of this room."));
			text.push(reach.others ? sharing : _("Nobody else here shares that address."));
			if (reach.yours && !view.you.owner)
				text.push(_("That address is yours too: once you leave, you cannot come back."));
		}
		const answers = [
			order(context, player.gone ? _("Erase") : _("Kick"), kick, Boolean(player.gone) && !erases),
			mayBan && order(context, player.gone ? _("Ban") : _("Kick and Ban"), { ...kick, ban: true }, !reach),
		];
		const erase = !view.isStandIn && toggle(_("Erase their name and points"), erases, () => (erases = !erases));
		const title = _("Remove {name}?", { name: nameOf(words, player) });
		return { ...question(context, title, text.join(" "), answers, erase), lasts: true };
	};
}

/** @param {Context} context @param {Target} player @returns {Sheet} */
function playerSheet(context, player) {
	const { words, visit, view, open } = context;
	const { _ } = words;
	const isYou = player.id === view.you.id;
	const body = [
		renameForm(words, player.name, (name) => sendAndClose(context, { type: "rename", player: player.id, name })),
		!isYou && h("p.muted", _("They cannot change it back this evening.")),
		h(
			"div.buttons",
			!isYou && mayAppoint(view, player) && button(_("Make Host"), () => open((now) => appointSheet(now, player))),
			mayMerge(view, player) && button(_("Merge"), () => open(mergeSheet(visit, player))),
		),
	];
	return { title: nameOf(words, player), body, lasts: true };
}

/** @param {Context} context @param {Target} player @returns {Sheet} */
function appointSheet(context, { id, name, member }) {
	const { _ } = context.words;
	const ownersText = member
		? _("They get the host's controls, and own this room in your place.")
		: _("They get the host's controls too. You stay the owner, because they joined without a key.");
	const text = context.view.you.owner ? ownersText : _("They get the host's controls in your place.");
	const appoint = order(context, _("Make Host"), { type: "appoint", player: id });
	return question(context, _("Make {name} the host?", { name }), text, appoint);
}

/** @param {Context["visit"]} visit @param {Target} player @returns {SheetMaker} */
function mergeSheet(visit, { id, name }) {
	let rows = /** @type {TotalsRow[] | null} */ (null);
	let chosen = name.replace(/ \d+$/, ""); // A regular with a new phone has been given a number.
	allTotals(visit, "season").then((season) => (rows = season));
	return (context) => {
		const { _ } = context.words;
		const others = rows?.filter((row) => !row.bot && row.player !== id && row.player !== context.view.you.id) ?? [];
		const names = others.map((row) => row.name).sort((a, b) => a.localeCompare(b));
		const isChosen = names.includes(chosen);
		const options = names.map((each) => h("option", { key: each, value: each, selected: each === chosen }, each));
		const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => (chosen = target.value);
		const label = _("Their old name");
		const list = h("select", { onchange, "aria-label": label }, h("option", { value: "" }, label), options);
		const text = _("For a regular with a new phone. {name} takes over the old name, and their totals are added up.", {
			name,
		});
		const merge = order(context, _("Merge"), { type: "merge", player: id, name: chosen }, !isChosen);
		return question(context, _("Who was {name} before?", { name }), text, merge, list);
	};
}

/** @param {import("./totals.js").Span} span @returns {SheetMaker} */
export function resetSheet(span) {
	return (context) => {
		const { _ } = context.words;
		const [title, text] =
			span === "season"
				? [_("Start a new season?"), _("Everyone's totals go back to 0, the evening's too. This cannot be undone.")]
				: [_("Start a new evening?"), _("The evening's totals go back to 0. The season keeps their points.")];
		return question(context, title, text, order(context, _("Reset Totals"), { type: "reset_totals", span }));
	};
}

/** @param {Context} context @returns {Sheet} */
export function accessSheet(context) {
	const { words, visit, view } = context;
	const { _, ngettext } = words;
	const { closed, locked, bans } = view.access;
	const liftBans = () => visit.send({ type: "set_access", lift_bans: true });
	const setPassword = (/** @type {string} */ password) => sendAndClose(context, { type: "set_access", password });
	const body = form(
		"form.stack",
		(typed) => setPassword(typed.password),
		toggle(_("Closed to newcomers"), closed, () => visit.send({ type: "set_access", closed: !closed })),
		bans > 0 && button(ngettext("Lift {count} Ban", "Lift {count} Bans", bans), liftBans),
		field(_("New password"), "password", { required: true, autocapitalize: "none" }),
		h(
			"div.buttons",
			locked && button(_("Remove Password"), () => setPassword("")),
			h("button.accent", _("Set Password")),
		),
	);
	return { title: _("Room access"), body, lasts: true };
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
	const body = form("form.stack", apply, h("div.fields", { oninput }, fields), h("button.accent", _("Apply")));
	return { title: _("Custom board"), body };
}

/** @param {Context} context @param {string} caption @param {Request} request */
function order(context, caption, request, disabled = false) {
	const props = { class: "danger", disabled: disabled || !context.visit.online };
	return button(caption, () => sendAndClose(context, request), props);
}

/** @param {Context} context @param {Request} request */
function sendAndClose({ visit, open }, request) {
	visit.send(request);
	open(null);
}
