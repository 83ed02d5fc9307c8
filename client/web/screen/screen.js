// The big screen's page. It takes a seat without asking, and hides its controls while nobody uses them.

import { InputPause } from "../shared/accidents.js";
import { field, form, toggle } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { explain } from "../shared/explain.js";
import { Preferences } from "../shared/preferences.js";
import { Visit } from "../shared/visit.js";
import { BigScreen } from "./room.js";
import { ScreenSeat } from "./seat.js";
import { Sounds } from "./sounds.js";

// The page's own text then stays, which says that the browser is too old.
if (!Array.prototype.at) throw new Error("This browser is too old for Minepot.");

const REDRAW_MS = 100;
const CONTROLS_SHOWN_MS = 3_000;

const seat = new ScreenSeat();
const preferences = new Preferences(changed);
const sounds = new Sounds();
const inputPause = new InputPause();

let frame = 0;
let usedAt = performance.now();
let screen = join(seat.firstTicket(ownName()));

function ownName() {
	return preferences.words._("Big screen");
}

/** @param {import("../shared/connection.js").Ticket} ticket */
function join(ticket) {
	const visit = new Visit({ ticket }, changed);
	visit.listeners.add(({ type }) => {
		if (type === "welcome" || type === "access") seat.keep(visit.connection.ticket);
	});
	return new BigScreen(visit, sounds, changed);
}

function changed() {
	const { isInAnotherTab, connection } = screen.visit;
	if (isInAnotherTab) {
		seat.isSecondTab = true;
		screen = join({ ...seat.newTicket(ownName()), password: connection.ticket.password });
	}
	if (!frame) frame = requestAnimationFrame(draw);
}

function draw() {
	frame = 0;
	const { words } = preferences;
	const { _ } = words;
	const parts = screen.draw(words);
	const resting = performance.now() - usedAt > CONTROLS_SHOWN_MS && !parts?.sheet;
	const caption = soundsAreOn() && sounds.blocked ? _("Sounds (click the page to start them)") : _("Sounds");
	const soundSwitch = toggle(caption, soundsAreOn(), () => preferences.set({ sounds: !soundsAreOn() }));
	patch(document.body, [
		h("aside", { "aria-live": "assertive" }, parts?.banners),
		parts?.main ?? passwordOrTrouble(),
		h("nav", { "data-resting": resting }, soundSwitch, preferences.buttons(), parts?.controls),
		parts?.sheet,
	]);
	inputPause.update(parts?.layout ?? "");
	screen.sheets.placeFocus("nav .players");
}

function passwordOrTrouble() {
	const { _ } = preferences.words;
	const { trouble, ended } = screen.visit;
	if (!trouble || !ended) return h("main.gate", h("p", _("Connecting…")));
	const locked = trouble.code.endsWith("_password") || trouble.code === "was_locked";
	const card = form(
		"form.card",
		({ password }) => (screen = join({ ...seat.newTicket(ownName()), password: password || undefined })),
		h("p", { role: "alert" }, explain(preferences.words, trouble)),
		locked && field(_("Password"), "password", { type: "password", autofocus: true }),
		h("button.accent.large", _("Join")),
	);
	return h("main.gate", card);
}

function soundsAreOn() {
	return preferences.values.sounds ?? !matchMedia("(pointer: coarse)").matches;
}

function wake() {
	if (document.hidden) return;
	navigator.wakeLock?.request("screen").catch(() => {}); // Without it, the computer's own settings decide.
	if (screen.visit.view) screen.visit.wake();
}

for (const type of ["pointermove", "click", "keydown"]) addEventListener(type, () => (usedAt = performance.now()));
for (const type of ["click", "keyup"]) addEventListener(type, () => sounds.turn(soundsAreOn()));
addEventListener("keydown", (event) => event.key === "Escape" && screen.sheets.open(null));
addEventListener("click", changed);
addEventListener("online", wake);
document.addEventListener("visibilitychange", wake);
setInterval(changed, REDRAW_MS);
sounds.turn(soundsAreOn());
wake();
