// Icons, drawn in the colour of the text around them on a grid of 24. Emoji differ from phone to phone.

import { h } from "./dom.js";

const RING = "M2 12a10 10 0 1 0 20 0 10 10 0 1 0-20 0";

/** Each is a path to stroke, and perhaps one to fill. */
const ICONS = {
	back: ["M11 5l-7 7 7 7M4 12h16"],
	next: ["M13 5l7 7-7 7M4 12h16"],
	cross: ["M6 6l12 12M18 6L6 18"],
	minus: ["M5 12h14"],
	plus: ["M5 12h14M12 5v14"],
	tick: ["M4.5 13l5 5 10-11.5"],
	mine: [
		"M12 2v3M12 19v3M2 12h3M19 12h3M5 5l2 2M17 17l2 2M19 5l-2 2M7 17l-2 2",
		"M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0M7.5 9.5a2 2 0 1 1 4 0 2 2 0 1 1-4 0",
	],
	flag: ["M8 3v17.5M4.5 20.5H13", "M8 2.5L21 8 8 13.5z"],
	play: ["M7 5l12 7-12 7z", "M7 5l12 7-12 7z"],
	pause: ["M7 5h2.5v14H7zM14.5 5H17v14h-2.5z", "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z"],
	stop: ["M6 6h12v12H6z", "M6 6h12v12H6z"],
	again: ["M20.5 15a9 9 0 1 1-1.2-8.2L20 9M20 3.5V9h-5.5"],
	history: ["M3.5 15a9 9 0 1 0 1.2-8.2L4 9M4 3.5V9h5.5M12.5 8.5V13l3 2"],
	percent: ["M19 5L5 19M4 7a3 3 0 1 0 6 0 3 3 0 1 0-6 0M14 17a3 3 0 1 0 6 0 3 3 0 1 0-6 0"],
	copy: ["M9 9h12v12H9zM3.5 15V3.5H15"],
	pencil: ["M4 20l1-5L16.5 3.5l4 4L9 19zM14 6.5l3.5 3.5"],
	question: [`${RING}M9 9.5a3 3 0 1 1 4.5 2.6c-1 .5-1.5 1-1.5 1.9M12 17.3v.1`],
	sun: [
		"M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M19 5l-1.4 1.4M6.4 17.6L5 19",
		"M7.4 12a4.6 4.6 0 1 0 9.2 0 4.6 4.6 0 1 0-9.2 0",
	],
	moon: ["", "M12 3a9 9 0 1 0 8.7 11.4A7.5 7.5 0 0 1 12 3"],
	lock: ["M8 10V7.5a4 4 0 0 1 8 0V10M6 11h12v9H6z", "M6 11h12v9H6z"],
	unlocked: ["M13 10V7.5a4 4 0 0 1 8 0V10M4 11h12v9H4z", "M4 11h12v9H4z"],
	person: ["", "M7.5 7.5a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M8 14h8a3.7 3.7 0 0 1 0 7.5H8A3.7 3.7 0 0 1 8 14"],
	invite: ["M3 3h7v7H3zM14 3h7v7h-7zM3 14h7v7H3zM14 14h3v3h4M14 21h3M21 21v-1"],
	robot: ["M12 3v5M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3M9 13v2M15 13v2"],
	crown: ["M5 20h14", "M2.5 6l5.5 5 4-7.5 4 7.5 5.5-5-2 11h-15z"],

	trophy: ["M7 5H3c0 4 2 6 5 6M17 5h4c0 4-2 6-5 6M12 14v6M8 20.5h8", "M6.5 2.5h11V9a5.5 5.5 0 0 1-11 0z"],
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
	const [stroked, filled] = ICONS[name];
	return h(
		`svg.icon.${name}`,
		{ viewBox: "0 0 24 24", "aria-hidden": true },
		stroked && h("path", { d: stroked }),
		filled && h("path.filled", { d: filled }),
	);
}
