// The types that nearly every module names. This file is no module, so the type checker takes them as global.
// A browser never loads it.

/**
 * @typedef {ReturnType<typeof import("./language.js").translator>} Words
 * @typedef {import("./dom.js").Sketch | Element | string | number | false | null | undefined | Child[]} Child
 * @typedef {{title: string, body: Child, lasts?: boolean}} Sheet
 *   A panel that hides neither board nor clock. One that `lasts` stays open when a match starts or ends.
 * @typedef {(context: Context) => Sheet} SheetMaker
 * @typedef {object} Context What each part of a room's screen is handed.
 * @property {Words} words
 * @property {import("./visit.js").Visit} visit
 * @property {import("./view.js").RoomView} view
 * @property {import("./messages.js").Settings} settings
 * @property {(sheet: SheetMaker | null) => void} open Null closes the open sheet.
 */
