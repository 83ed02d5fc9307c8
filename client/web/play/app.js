// The page: which screen is on, and the browser's comings and goings.

/** @import { Ticket } from "../shared/connection.js" */
/** @import { Seat } from "../shared/seats.js" */
import { BackButton, InputPause } from "../shared/accidents.js";
import { listRooms, roomLink } from "../shared/connection.js";
import { LONGEST_NICKNAME, toggle } from "../shared/controls.js";
import { h, patch } from "../shared/dom.js";
import { keyOf, takeHostKey } from "../shared/keys.js";
import { Preferences } from "../shared/preferences.js";
import { forgetSeat, latestSeat, saveSeat, seatToResume } from "../shared/seats.js";
import { Visit } from "../shared/visit.js";
import { Attention } from "./attention.js";
import { JoinScreen } from "./join.js";
import { RoomScreen } from "./room.js";

// The page's own text then stays, which says that the browser is too old.
if (!Array.prototype.at) throw new Error("This browser is too old for Minepot.");

// A crowd sends many of the others each second, and they change nothing that is stored.
const WORTH_SAVING = ["ready", "access", "you", "picked", "round", "standings"];

const linkedRoom = location.pathname.split("/").pop()?.toLowerCase() || "main";
const preferences = new Preferences(changed);
const attention = new Attention();
const inputPause = new InputPause();
const backButton = new BackButton(() => roomScreen?.goBack(), changed);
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
	if (!frame) frame = requestAnimationFrame(draw);
}

function draw() {
	frame = 0;
	const { words, values } = preferences;
	const room = roomScreen?.draw(words, alertsSwitch);
	const joining = { name: values.name ?? "", busy: Boolean(visit), delay: visit?.trouble };
	patch(document.body, [
		h("header", room?.header ?? h("h1.title.brand", "Minepot"), preferences.buttons()),
		h("aside", { "aria-live": "assertive" }, room?.banners),
		room?.main ?? joinScreen.draw(words, joining),
	]);
	inputPause.update(room?.layout ?? "join");
	backButton.update(Boolean(roomScreen?.canGoBack));
	if (room) roomScreen?.placeFocus();
	else if (joinFocus) /** @type {HTMLElement | null} */ (document.querySelector(joinFocus))?.focus();
	joinFocus = "";
}

/** @param {Words} words */
function alertsSwitch({ _ }) {
	const on = preferences.values.alerts ?? true;
	return toggle(_("Alerts"), on, () => preferences.set({ alerts: !on }));
}

/** The member's seat is taken over if they have one, and its notes come along. @param {Ticket} ticket */
function join({ room, name, key = keyOf(name), ...rest }) {
	if (visit) return;
	preferences.set({ name });
	history.replaceState(null, "", roomLink(room));
	const old = rest.spectator ? undefined : latestSeat(room, key);
	const ticket = { room, name, key, ...rest, player: old?.ticket.player, borrowed: old?.ticket.token };
	enter({ ...old, ticket }, [...name].length > LONGEST_NICKNAME);
}

/** @param {Seat} seat */
function enter(seat, tellOfCutName = false) {
	visit = new Visit(seat, changed);
	let name = "";
	visit.listeners.add((event) => {
		if (WORTH_SAVING.includes(event.type)) keepSeat();
		if (event.type === "ready" && tellOfCutName) {
			tellOfCutName = false;
			visit?.say(({ _ }) => ({ text: _("Only the first 16 characters are kept.") }));
		}
		if (event.type === "welcome") name = event.you.name;
		if (event.type !== "you" || event.player.name === name) return;
		// The name that the server gave leads to this member's key. One that was only typed may not.
		name = event.player.name;
		if (!seat.ticket.spectator) preferences.set({ name });
	});
	roomScreen = new RoomScreen(visit, exit, changed);
	changed();
}

function exit() {
	const last = visit;
	visit = roomScreen = null;
	if (last && !last.ended) last.leave();
	if (last) forgetSeat(last.connection.ticket, last.isInAnotherTab);
	joinScreen.open(last);
	joinFocus = joinScreen.focus;
	changed();
}

function keepSeat() {
	if (!visit?.connection.ticket.token) return;
	const { ticket } = visit.connection;
	if (visit.ended) forgetSeat(ticket, false);
	else saveSeat({ ticket, story: visit.story.chronicle, odds: visit.odds.wanted });
}

function wake() {
	if (!document.hidden) visit?.wake();
	changed();
}

async function start() {
	const seat = seatToResume(linkedRoom, takeHostKey());
	// Had the server forgotten a locked room, a join without the token would open it again without its password.
	const listing = seat?.ticket.locked && !seat.ticket.token ? await listRooms() : null;
	const isForgotten = listing && !("rooms" in listing && listing.rooms.some(({ room }) => room === linkedRoom));
	if (visit) return;
	if (seat && !isForgotten) enter(seat);
	else exit();
}

addEventListener("keydown", (event) => roomScreen?.press(event));
// Handlers only change state. The page is drawn again after whatever the user does.
for (const type of ["click", "contextmenu", "input", "submit", "keydown", "focus", "resize"]) {
	addEventListener(type, changed);
}
for (const type of ["click", "contextmenu", "keydown", "pagehide"]) addEventListener(type, keepSeat);
addEventListener("click", () => attention.allowSound(), { once: true });
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
start();
