// Reads stays in a room from standard input, and writes what the page would say after each step of each.

import { readFileSync } from "node:fs";
import { verdict } from "../../../client/web/play/results.js";
import { cellName } from "../../../client/web/shared/cells.js";
import { translator } from "../../../client/web/shared/language.js";
import { awaited, callersOf, ending, kickNews, outcomeNews, prompt } from "../../../client/web/shared/narration.js";
import { liveRanks } from "../../../client/web/shared/players.js";
import { Visit } from "../../../client/web/shared/visit.js";

const HOW_TO_PICK = "Pick a hidden cell, and call it. Keys: arrows, M for a mine, N for not.";
const words = translator({});
let socket;

globalThis.location = { href: "http://127.0.0.1/" };
globalThis.setTimeout = () => 0;
globalThis.WebSocket = class {
	constructor() {
		socket = this;
	}
	send() {}
	close() {}
};

function account(visit, step) {
	const { view, story } = visit;
	const name = (place) => (place ? cellName(place.row, place.col) : null);
	const places = view.board.flatMap((symbols, row) => [...symbols].map((_symbol, col) => ({ row, col })));
	const always = {
		canPick: visit.canPick,
		rounds: story.chronicle.rounds.map((own) => outcomeNews(words, own).text),
		kick: step.type === "kicked" ? kickNews(words, step).text : null,
	};
	if (view.phase === "lobby") {
		const { standings } = view;
		if (!standings) return always;
		const records = standings.players.map((player) => story.recordOf(player));
		return {
			...always,
			ending: [verdict(words, standings), ending(words, standings)],
			records: records.map((record) => record && [record.right, record.wrong]),
			unseenPoints: standings.you && story.unseenPoints(standings.you),
		};
	}
	return {
		...always,
		prompt: prompt(words, view, HOW_TO_PICK, visit.hasCalled).text,
		sending: name(visit.sending),
		lostCall: name(visit.lostCall),
		ranks: Object.fromEntries(liveRanks(view, visit.crowd.leaders)),
		awaited: awaited(view)
			.map(({ id }) => id)
			.sort((a, b) => a - b),
		callers: places.map((place) => callersOf(words, view, place, visit.lastRound)).filter(Boolean),
	};
}

function retell(steps) {
	const visit = new Visit({ ticket: { room: "main" } }, () => {});
	return steps.map(([step, isCompared]) => {
		if (step.type === "welcome" && visit.online) visit.state = "returning"; // A broken connection came before it.
		if (step.type === "call") visit.pick(step, step.mine);
		else socket.onmessage({ data: JSON.stringify(step) });
		return isCompared ? account(visit, step) : null;
	});
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(retell)));
