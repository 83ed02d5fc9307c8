// The page: which screen is on, and the browser's comings and goings.

/** @import { Ticket } from "../shared/connection.js" */
/** @import { Words } from "../shared/language.js" */
/** @import { Seat } from "../shared/seats.js" */
import { BackButton, InputPause } from "../shared/accidents.js";
import { roomLink } from "../shared/connection.js";
import { toggle } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { Preferences } from "../shared/preferences.js";
import { Seats } from "../shared/seats.js";
import { loadPreferences } from "../shared/storage.js";
import { Visit } from "../shared/visit.js";
import { Attention } from "./attention.js";
import { JoinScreen } from "./join.js";
import { RoomScreen } from "./room.js";

// The page's own text then stays, which says that the browser is too old.
if (!Array.prototype.at) throw new Error("This browser is too old for Minepot.");

const linkedRoom = location.pathname.split("/").pop()?.toLowerCase() || "main";
const preferences = new Preferences(changed);
const seats = new Seats();
const attention = new Attention();
const inputPause = new InputPause();
const backButton = new BackButton(() => roomScreen?.goBack(), changed);
const joinScreen = new JoinScreen(linkedRoom, join, changed);

let visit = /** @type {Visit | null} */ (null);
let roomScreen = /** @type {RoomScreen | null} */ (null);
let findingSeat = true;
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
	const { words, values } = preferences;
	const room = roomScreen?.draw(words, alertsSwitch);
	const joining = { name: values.name ?? "", busy: findingSeat || Boolean(visit), delay: visit?.trouble };
	patch(document.body, [
		h("header", {}, room?.header ?? h("h1.title.brand", {}, "Minepot"), preferences.buttons()),
		h("aside", { "aria-live": "assertive" }, room?.banners),
		room?.main ?? joinScreen.draw(words, joining),
	]);
	inputPause.update(room?.layout ?? "join");
	backButton.update(Boolean(roomScreen?.canGoBack));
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

/** A seat that this browser still has under that name is taken before a new one. @param {Ticket} ticket */
async function join(ticket) {
	if (findingSeat || visit) return;
	findingSeat = true;
	preferences.set({ name: ticket.name });
	history.replaceState(null, "", roomLink(ticket.room));
	const old = await seats.ofAnyTab(
		({ ticket: { room, name, spectator } }) =>
			room === ticket.room && name === ticket.name && spectator === ticket.spectator,
	);
	enter({ ticket: { ...ticket, token: old?.ticket.token }, story: old?.story });
}

/** @param {Seat} seat */
function enter(seat) {
	findingSeat = false;
	visit = new Visit(seat, changed);
	roomScreen = new RoomScreen(visit, exit, changed);
	changed();
}

function exit() {
	const last = visit;
	keepSeat({ left: true });
	visit = roomScreen = null;
	findingSeat = false;
	if (!last?.ended) last?.leave();
	seats.forget();
	preferences.values.name = loadPreferences().name ?? preferences.values.name;
	joinScreen.open(last?.trouble ?? null, Boolean(last?.view));
	joinFocus = joinScreen.focus;
	changed();
}

/** @param {{held?: boolean, left?: boolean}} state */
function keepSeat(state) {
	if (visit?.ended) seats.forget();
	else if (visit?.connection.ticket.token) {
		seats.save({ ticket: visit.connection.ticket, story: visit.story.chronicle, ...state });
	}
}

function wake() {
	if (!document.hidden) visit?.wake();
	changed();
}

async function start() {
	const own = await seats.ofThisTab(linkedRoom);
	const seat = own ?? (await seats.ofAnyTab(({ ticket, left }) => ticket.room === linkedRoom && !left));
	if (seat) enter(seat);
	else exit();
	if (seat && !own) visit?.say(({ _ }) => ({ text: _("You are back in your seat.") }));
}

addEventListener("keydown", (event) => roomScreen?.press(event));
// Handlers only change state. The page is drawn again after whatever the user does.
for (const type of ["click", "contextmenu", "input", "submit", "keydown", "focus", "resize"]) {
	addEventListener(type, changed);
}
addEventListener("click", () => attention.allowSound(), { once: true });
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("pagehide", () => keepSeat({ held: false }));
start();
