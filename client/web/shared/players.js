// The player list, and the host's controls around it.

/** @import { Player } from "./messages.js" */
import { cellName } from "./cells.js";
import { button, choice, pageTurner, tool, who } from "./controls.js";
import { h } from "./dom.js";
import { accessSheet, playerTools, stopSheet } from "./host-sheets.js";
import { icon } from "./icons.js";
import { grouped, points, signed } from "./language.js";
import { awaited, nameOf, strategyNames } from "./narration.js";

/** @typedef {{row: number, col: number, mine: boolean}} Call */
/** @typedef {{call?: Call, delta?: number, rank?: number, thinking: boolean}} Standing */

const LEADERS_IN_A_LINE = 2;

export class PlayerList {
	#strategy = "random";

	/** @param {SheetMaker} [inviteSheet] @returns {SheetMaker} */
	sheet(inviteSheet) {
		return (context) => ({ title: context.words._("Players"), body: this.draw(context, inviteSheet) });
	}

	/** @param {Context} context @param {SheetMaker} [inviteSheet] */
	draw(context, inviteSheet) {
		const { words, visit, view, open } = context;
		const { _ } = words;
		const padlock = view.access.locked || view.access.closed ? "lock" : "unlocked";
		const heading = h(
			"div.heading",
			h("h2", _("In the room: {count}", { count: grouped(view.total) })),
			inviteSheet && tool(_("Invite"), "invite", () => open(inviteSheet)),
			visit.inCharge && !view.isStandIn && tool(_("Room access"), padlock, () => open(accessSheet), { key: "access" }),
			visit.inCharge && view.phase !== "lobby" && tool(_("Stop Game"), "stop", () => open(stopSheet)),
		);
		const addBot = h(
			"div.bots",
			choice(_("Bot"), strategyNames(words), this.#strategy, (name) => (this.#strategy = name)),
			button(_("Add Bot"), () => visit.send({ type: "add_bot", strategy: this.#strategy }), { icon: "robot" }),
		);
		return [
			heading,
			h("ul.people", { tabindex: 0, "aria-label": _("Players") }, rows(context), removedRows(context)),
			pageTurner(words, visit.crowd.listPager, view.total),
			visit.inCharge && addBot,
		];
	}
}

/**
 * What a phone shows of the list in a match: you, and the best of the others.
 * @param {Context} context @param {() => void} openList
 */
export function standingLine(context, openList) {
	const { words, visit, view } = context;
	const { _ } = words;
	const ranks = liveRanks(view, visit.crowd.leaders);
	const ranked = view.total > view.listed.length ? visit.crowd.leaders : view.listed;
	const others = ranked.filter(({ id, role }) => role === "player" && id !== view.you.id);
	const leaders = others.sort((a, b) => b.score - a.score).slice(0, LEADERS_IN_A_LINE);
	/** @param {Player} player @param {string} name */
	function entry({ id, score }, name) {
		const rank = ranks.has(id) && h("small", `#${ranks.get(id)}`);
		const props = { "aria-current": id === view.you.id || null };
		return h("p", props, rank, h("bdi", name), h("span", ":"), h("b", points(score)));
	}
	return h(
		"div.standing",
		{ onclick: openList },
		view.you.role === "player" && entry(view.you, _("You")),
		leaders.map((player) => entry(player, nameOf(words, player))),
		tool(_("Players"), "person", () => {}),
	);
}

/** @param {Context} context */
function rows(context) {
	const { visit, view } = context;
	const { page } = visit.crowd.listPager;
	const playing = view.phase !== "lobby";
	const seen = view.pick ? [...(page?.calls ?? []), ...view.calls] : [];
	const calls = new Map(seen.map(([id, row, col, mine]) => [id, { row, col, mine }]));
	if (view.pick) calls.set(view.you.id, view.pick);
	const deltas = new Map(playing ? view.lastReveal?.scores.map(([id, delta]) => [id, delta]) : []);
	if (playing && visit.lastRound?.cell) deltas.set(view.you.id, visit.lastRound.delta);
	const thinking = new Set(awaited(view).map(({ id }) => id));
	const ranks = liveRanks(view, visit.crowd.leaders);
	return (page?.players ?? view.players).map((player) => {
		const { id } = player;
		const standing = { call: calls.get(id), delta: deltas.get(id), rank: ranks.get(id), thinking: thinking.has(id) };
		return row(context, player, standing);
	});
}

/** Those whom the host has kicked, and can still ban or erase. @param {Context} context */
function removedRows(context) {
	const { words, visit, view } = context;
	if (!visit.inCharge || view.isStandIn) return null;
	const unlisted = [...visit.kicks.removed].filter(([id]) => !view.listed.some((player) => player.id === id));
	return unlisted.map(([id, known]) => {
		const name = known ?? words._("Erased player");
		return h(
			"li.muted",
			{ key: `removed ${id}` },
			h("span.badge", icon("cross")),
			who(h("bdi", name), words._("Removed")),
			playerTools(context, { id, name, gone: true }),
		);
	});
}

/**
 * Ranks by id, and none while all are level. A big room has only its leaders, as the server ranks them.
 * @param {Context["view"]} view @param {Player[]} leaders @returns {Map<number, number>}
 */
export function liveRanks(view, leaders) {
	const players = view.players.filter(({ role }) => role === "player");
	const scores = players.map(({ score }) => score).sort((a, b) => b - a);
	const ranks = new Map(
		view.total > view.listed.length
			? leaders.map(({ id, rank }) => [id, rank ?? 0])
			: players.map(({ id, score }) => [id, scores.indexOf(score) + 1]),
	);
	return view.phase !== "lobby" && new Set(ranks.values()).size > 1 ? ranks : new Map();
}

/** @param {Context} context @param {Player} player @param {Standing} standing */
function row(context, player, { call, delta, rank, thinking }) {
	const { words, view } = context;
	const { _ } = words;
	const isStandIn = player.id === view.host && view.hostStandsIn;
	const tags = [
		rank && h("span", rank === 1 && icon("crown"), _("#{rank}", { rank })),
		call && h("span", cellName(call.row, call.col)),
		!player.connected && h("span.bad", player.kicked ? _("Removed") : _("Offline")),
		player.idle && h("span", _("Idle")),
		thinking && h("span", _("Choosing…")),
		(player.id === view.host || player.owner) && h("span.gold", isStandIn ? _("Stands in") : _("Host")),
		player.bot && !player.strategy && h("span", _("Bot")),
		player.role === "waiting" &&
			h("span.gold", player.enters === "round" ? _("Waiting for next round") : _("Waiting for next game")),
		!["player", "waiting"].includes(player.role) && h("span.gold", _("Watching")),
		player.total !== player.score && h("span", _("Total {total}", { total: points(player.total) })),
		player.address && view.you.role !== "spectator" && h("span.address", player.address),
	];
	return h(
		"li",
		{ key: player.id, "aria-current": player.id === view.you.id || null },
		call ? callBadge(words, call) : h("span.badge", icon(player.bot ? "robot" : "person")),
		who(h("bdi", nameOf(words, player)), tags),
		h(
			"div.score",
			delta !== undefined && h(delta > 0 ? "small.good" : "small.bad", signed(delta)),
			h("b", points(player.score)),
		),
		playerTools(context, { ...player, gone: Boolean(player.kicked) }),
	);
}

/** @param {Words} words @param {Call} call */
function callBadge({ _ }, { mine }) {
	if (mine) return h("span.badge.danger", { role: "img", "aria-label": _("Mine") }, icon("mine"));
	return h("span.badge.safe", { role: "img", "aria-label": _("Not a mine") }, icon("tick"));
}
