// What each part of a room's screen is handed, for the type checker. A browser never loads this.

/**
 * @typedef {{title: string, body: import("./dom.js").Child}} Sheet A panel that hides neither board nor clock.
 * @typedef {object} Context
 * @property {import("./language.js").Words} words
 * @property {import("./visit.js").Visit} visit
 * @property {import("./view.js").RoomView} view
 * @property {import("./messages.js").Settings} settings
 * @property {(sheet: ((context: Context) => Sheet) | null) => void} open Null closes the open sheet.
 */

export {};
