// What each part of a room's screen is handed, for the type checker. A browser never loads this.

/**
 * @typedef {{title: string, body: import("./dom.js").Child, lasts?: boolean}} Sheet
 *   A panel that hides neither board nor clock. One that `lasts` stays open when a match starts or ends.
 * @typedef {(context: Context) => Sheet} SheetMaker
 * @typedef {object} Context
 * @property {import("./language.js").Words} words
 * @property {import("./visit.js").Visit} visit
 * @property {import("./view.js").RoomView} view
 * @property {import("./messages.js").Settings} settings
 * @property {(sheet: SheetMaker | null) => void} open Null closes the open sheet.
 */

export {};
