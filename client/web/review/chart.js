// This chart shows a review's scores, round by round.

/** @import { Review, ReviewedPlayer as Player } from "../shared/messages.js" */
import { h } from "../shared/dom.js";

/**
 * @typedef {{review: Review, step: number, selected: string, players: Player[], followed: Player,
 *   goTo: (step: number, cell?: number) => void, follow: (player: Player) => void}} Viewer
 *   As much of a reviewer as its chart and its lists need.
 */

const CHARTED = 8;
// A dot is the round cap of a very short line. WebKit would stretch the cap of one with no length.
const DOT = "h.001";

/** @param {Words} words @param {Viewer} viewer */
export function chart({ _ }, { review: { rounds }, players, followed, step }) {
	const charted = [...players.slice(0, CHARTED).filter((player) => player !== followed), followed];
	const lines = charted.map(({ calls }) => {
		const won = new Map(calls.map((call) => [call[0], call[3]]));
		let score = 0;
		return [0, ...rounds.map(({ round }) => (score += won.get(round) ?? 0))];
	});
	const [low, high] = [Math.min(...lines.flat()), Math.max(...lines.flat(), 1)];
	const blunders = new Set(followed.calls.map((call) => call[5] && call[0]));
	const own = lines[lines.length - 1];
	const svg = h(
		"svg",
		{ viewBox: `0 ${-high} ${rounds.length || 1} ${high - low}`, preserveAspectRatio: "none" },
		h("path.muted", { d: `M0 0H${rounds.length}M${step} ${-high}V${-low}` }),
		charted.map((player, index) => {
			const before = rounds.filter(({ round }) => round < player.first_round).length;
			const corners = lines[index].map((y, x) => [x, -y]).slice(before);
			return h("path", { class: lineClass(player, players, followed), d: `M${corners.join(" ")}` });
		}),
		h("path.dots.bad", {
			d: rounds.map(({ round }, x) => (blunders.has(round) ? `M${x} ${-own[x]}${DOT}` : "")).join(""),
		}),
		h("path.dots", { d: rounds.map(({ leaders }, x) => (leaders ? `M${x} ${-high}${DOT}` : "")).join("") }),
	);
	return h("div.chart", { role: "img", "aria-label": _("Score") }, svg, h("small", high));
}

/** @param {Player} player @param {Player[]} players @param {Player} followed */
export function lineClass(player, players, followed) {
	return player === followed ? "followed" : `n${players.indexOf(player) + 1}`;
}
