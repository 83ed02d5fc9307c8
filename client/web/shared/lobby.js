// Between matches: the next board, your nickname, and Start Game.

import { button, choice, figure, toggle } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./explain.js";
import { customSheet } from "./host-sheets.js";
import { clock } from "./language.js";
import { howToPlay } from "./sheets.js";

// Only to show which is chosen: the server is sent the name. A test holds them to protocol/settings.py.
export const SIZES = {
	small: { rows: 9, cols: 9, mines: 27, match_ms: 180_000 },
	medium: { rows: 16, cols: 16, mines: 85, match_ms: 360_000 },
	large: { rows: 20, cols: 20, mines: 133, match_ms: 540_000 },
};
const MIN_PLAYERS = 2;
const IDLE_ROUNDS = 2;
const AUTO_START = { auto_start: MIN_PLAYERS, gather_ms: 10_000 };
const LONGEST_SIDE = 100;
const CELLS_A_PLAYER = 10; // With fewer, a match is over in a few rounds.

/** @param {Context} context @param {Child} [footer] */
export function nextMatch(context, footer) {
	const { words, visit, view, settings, open } = context;
	const { _ } = words;
	/** @param {string} name @param {{rows: number, cols: number}} size */
	const caption = (name, { rows, cols }) => [name, " ", h("small", `${cols} × ${rows}`)];
	const sizes = {
		small: caption(_("Small"), SIZES.small),
		medium: caption(_("Medium"), SIZES.medium),
		large: caption(_("Large"), SIZES.large),
		custom: _("Custom"),
	};
	/** @param {string} size */
	function choose(size) {
		if (size === "custom") open(customSheet);
		else visit.send({ type: "configure", size: /** @type {keyof typeof SIZES} */ (size) });
	}
	/** @param {string} text @param {unknown} on @param {object} turnOn @param {object} turnOff */
	function rule(text, on, turnOn, turnOff) {
		const turn = () => visit.send({ type: "configure", ...(on ? turnOff : turnOn) });
		return toggle(text, Boolean(on), turn, { disabled: !visit.inCharge });
	}
	const rules = [
		rule(_("Start by itself"), settings.auto_start, AUTO_START, { auto_start: 0 }),
		rule(_("Let latecomers play"), settings.drop_in, { drop_in: true }, { drop_in: false }),
		rule(_("Skip idle players"), settings.idle_rounds, { idle_rounds: IDLE_ROUNDS }, { idle_rounds: 0 }),
		rule(_("Time breaks ties"), settings.tiebreak, { tiebreak: true }, { tiebreak: false }),
		rule(_("Allow odds"), settings.odds, { odds: true }, { odds: false }),
	];
	const present = playersPresent(view);
	const crowded = crowdingAdvice(context, present);
	const fitting = sizeFor(present);
	const resize = () => visit.send({ type: "configure", ...fitting });
	const canGrow = visit.inCharge && fitting.rows * fitting.cols > settings.rows * settings.cols;
	return h(
		"section.card.next-match",
		h("h2", { tabindex: -1 }, _("Next match")),
		view.isHost && choice(_("Board"), sizes, sizeName(settings), choose, !visit.inCharge),
		h(
			"div.figures",
			figure(_("Board"), `${settings.cols} × ${settings.rows}`),
			figure(_("Mines"), settings.mines),
			figure(_("Match"), clock(settings.match_ms)),
			figure(_("Each round"), clock(settings.round_ms)),
		),
		crowded,
		crowded && canGrow && button(_("Use {cols} × {rows}", fitting), resize, { key: "resize" }),
		view.isHost ? h("div.rules", rules) : h("div.stack.how-to", h("h3", _("How to play")), howToPlay(context)),
		footer,
	);
}

/** @param {Context} context @param {number} count */
export function crowdingAdvice({ words: { _, ngettext }, settings }, count) {
	if (count < MIN_PLAYERS || settings.rows * settings.cols >= count * CELLS_A_PLAYER) return null;
	const players = ngettext("{count} player", "{count} players", count);
	return h("p.gold", _("{players} will finish this board in a few rounds. Try a larger one.", { players }));
}

/** @param {Context} context @param {string} caption */
export function startButton({ visit, view }, caption) {
	const disabled = !visit.inCharge || visit.notices.draining || playersPresent(view) < MIN_PLAYERS;
	const props = { icon: /** @type {const} */ ("play"), class: "accent large", disabled };
	return view.isHost && button(caption, () => visit.send({ type: "start" }), props);
}

/** @param {Context} context */
export function waitingFor({ words, visit, view, settings }) {
	const { _, ngettext } = words;
	if (visit.notices.draining) return explain(words, { code: "draining" });
	if (view.startsAt !== null) {
		const seconds = Math.max(Math.ceil((view.startsAt - performance.now()) / 1000), 0);
		return _("The match starts in {seconds} s", { seconds });
	}
	if (settings.auto_start) {
		const players = ngettext("{count} player", "{count} players", settings.auto_start);
		return _("A match starts by itself once {players} are in.", { players });
	}
	if (view.isHost && playersPresent(view) < MIN_PLAYERS) return explain(words, { code: "too_few_players" });
	if (view.isHost) return _("You are the host. Start when everyone is in.");
	const host = view.listed.find(({ id }) => id === view.host);
	return host ? _("Waiting for {name} to start the game.", { name: host.name }) : _("Waiting for players to join.");
}

/** Those past the listed ones are taken to be players, unless spectators, who come last, have begun. @param {Context["view"]} view */
function playersPresent({ listed, total }) {
	const unlisted = listed.at(-1)?.role === "spectator" ? 0 : total - listed.length;
	return listed.filter(({ connected, role }) => connected && role !== "spectator").length + unlisted;
}

/** The first named size with enough cells, or else a square. @param {number} players */
function sizeFor(players) {
	const cells = players * CELLS_A_PLAYER;
	const side = Math.min(Math.ceil(Math.sqrt(cells)), LONGEST_SIDE);
	const square = { rows: side, cols: side, match_ms: SIZES.large.match_ms };
	return Object.values(SIZES).find(({ rows, cols }) => rows * cols >= cells) ?? square;
}

/** @param {Record<string, unknown>} settings */
function sizeName(settings) {
	const fits = (/** @type {object} */ size) => Object.entries(size).every(([key, value]) => settings[key] === value);
	return Object.entries(SIZES).find(([_name, size]) => fits(size))?.[0] ?? "custom";
}
