// The page: which screen is on, the user's preferences, and the browser's comings and goings.

/** @import { Words } from "./language.js" */
/** @import { Seat } from "./storage.js" */
import { Attention } from "./attention.js";
import { roomLink } from "./connection.js";
import { toggle } from "./controls.js";
import { h, patch } from "./dom.js";
import { JoinScreen } from "./join.js";
import { Preferences } from "./preferences.js";
import { RoomScreen } from "./room.js";
import { loadPreferences, TabSeat } from "./storage.js";
import { Visit } from "./visit.js";

const linkedRoom = location.pathname.split("/").pop()?.toLowerCase() || "main";
const preferences = new Preferences(changed);
const tabSeat = new TabSeat();
const attention = new Attention();
const joinScreen = new JoinScreen(linkedRoom, join, changed);

let visit = /** @type {Visit | null} */ (null);
let roomScreen = /** @type {RoomScreen | null} */ (null);
let joinFocus = "";
let frame = 0;

/** Everything that happens ends here. Drawing waits for a frame, which a hidden tab never gets. */
function changed() {
	// A room that was closed for good still shows its last scores.
	if (visit?.ended && !(visit.trouble?.code === "closed" && visit.view?.standings)) exit();
	attention.update(visit, preferences.words, preferences.values.alerts ?? true);
	if (document.hidden) keepSeat({ held: true });
	if (!frame) frame = requestAnimationFrame(draw);
}

function draw() {
	frame = 0;
	const { words } = preferences;
	const room = roomScreen?.draw(words, alertsSwitch);
	patch(document.body, [
		h("header", {}, room?.header ?? h("h1.title.brand", {}, "Minepot"), preferences.buttons()),
		h("aside", { "aria-live": "assertive" }, room?.banners),
		room?.main ??
			joinScreen.draw(words, { name: preferences.values.name ?? "", busy: Boolean(visit), delay: visit?.trouble }),
	]);
	if (room) roomScreen?.placeFocus();
	else if (joinFocus) /** @type {HTMLElement | null} */ (document.querySelector(joinFocus))?.focus();
	joinFocus = "";
	keepSeat({ held: true });
}

/** @param {Words} words */
function alertsSwitch({ _ }) {
	const on = preferences.values.alerts ?? true;
	return toggle(_("Alerts"), on, () => preferences.set({ alerts: !on }));
}

/** @param {Seat["ticket"]} ticket */
function join(ticket) {
	preferences.set({ name: ticket.name });
	history.replaceState(null, "", roomLink(ticket.room));
	enter({ ticket });
}

/** @param {Seat} seat */
function enter(seat) {
	visit = new Visit(seat, changed);
	roomScreen = new RoomScreen(visit, exit, changed);
}

function exit() {
	const last = visit;
	visit = roomScreen = null;
	if (!last?.ended) last?.leave();
	tabSeat.forget();
	preferences.values.name = loadPreferences().name ?? preferences.values.name;
	joinScreen.open(last?.trouble ?? null);
	joinFocus = joinScreen.focus;
}

/** @param {{held: boolean}} state */
function keepSeat(state) {
	if (visit?.ended) tabSeat.forget();
	else if (visit?.connection.ticket.token) {
		tabSeat.save({ ticket: visit.connection.ticket, story: visit.story.chronicle }, state);
	}
}

function wake() {
	if (!document.hidden && !visit?.ended) visit?.connection.wake();
}

addEventListener("keydown", (event) => roomScreen?.press(event));
// Handlers only change state. The page is drawn again after whatever the user does.
for (const type of ["click", "contextmenu", "input", "submit", "keydown", "focus"]) addEventListener(type, changed);
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("pagehide", () => keepSeat({ held: false }));

const seat = await tabSeat.claim(linkedRoom);
if (seat) enter(seat);
else exit();
changed();
