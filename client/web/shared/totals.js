// The evening's and the season's totals, fetched when they are looked at.

/** @import { Request, ServerEvent, Totals as Table, TotalsRow } from "./messages.js" */
import { PAGE } from "./pager.js";

/** @typedef {"evening" | "season"} Span */

const LARGEST_PAGE = 500;

export class Totals {
	/** By span and offset. @type {Map<string, Table>} */
	#tables = new Map();
	#asked = new Set();
	#send;

	/** @param {(request: Request) => void} send */
	constructor(send) {
		this.#send = send;
	}

	/**
	 * A page of a table, or undefined until it has come. Call this at each draw: it asks only when the page is out of date.
	 * @param {Span} span
	 */
	table(span, offset = 0) {
		const place = `${span} ${offset}`;
		if (!this.#asked.has(place)) this.#send({ type: "list_totals", span, offset, limit: PAGE });
		this.#asked.add(place);
		return this.#tables.get(place);
	}

	/** The server does not announce everything, such as a player who renames themself. */
	refresh() {
		this.#asked.clear();
	}

	/** @param {ServerEvent} event */
	hear(event) {
		if (event.type === "totals") {
			this.#tables.set(`${event.span} ${event.offset}`, { ...event, rows: event.rows.slice(0, PAGE) });
		} else if (["ready", "standings", "totals_changed"].includes(event.type)) {
			this.#tables.clear();
			this.refresh();
		}
	}
}

/** @typedef {{listeners: Set<(event: ServerEvent) => void>, send(request: Request): void}} Asker As much of a visit as these need. */

/** Every row of a table. @param {Asker} visit @param {Span} span @returns {Promise<TotalsRow[]>} */
export function allTotals(visit, span) {
	return allPages(visit, { type: "list_totals", span }, (event) => {
		return event.type === "totals" && event.span === span && { ...event, items: event.rows };
	});
}

/** Everyone of the last match, best first. @param {Asker} visit */
export function allRanked(visit) {
	return allPages(visit, { type: "list_players", order: "rank" }, (event) => {
		return event.type === "players" && event.order === "rank" && { ...event, items: event.players };
	});
}

/**
 * @template Item
 * @param {Asker} visit @param {{type: "list_totals", span: Span} | {type: "list_players", order: "rank"}} request
 * @param {(event: ServerEvent) => false | {offset: number, total: number, items: Item[]}} pageIn
 * @returns {Promise<Item[]>}
 */
function allPages(visit, request, pageIn) {
	const items = /** @type {Item[]} */ ([]);
	const ask = () => visit.send({ ...request, offset: items.length, limit: LARGEST_PAGE });
	return new Promise((resolve) => {
		visit.listeners.add(function hear(event) {
			if (event.type === "ready") ask(); // The answer was lost with the connection.
			const page = pageIn(event);
			if (!page || page.offset !== items.length) return;
			items.push(...page.items);
			if (page.items.length && items.length < page.total) return ask();
			visit.listeners.delete(hear);
			resolve(items);
		});
		ask();
	});
}
