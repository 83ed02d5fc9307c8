// Reads streams of [time, event] from standard input, and writes the page's view after each event.

import { readFileSync } from "node:fs";
import { RoomView } from "../../../client/web/shared/view.js";

function states(stream) {
	let view;
	return stream.map(([now, event]) => {
		if (event.type === "welcome") view = new RoomView(event);
		view.apply(event, now);
		const { players, isHost, isStandIn, canPick, tallies } = view;
		return structuredClone({ ...view, players, isHost, isStandIn, canPick, tallies: Object.fromEntries(tallies) });
	});
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(states)));
