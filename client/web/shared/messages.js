// The shapes of the line protocol (docs/protocol.md), for the type checker. A browser never loads this.

/**
 * @typedef {[row: number, col: number, safe: number, mine: number]} Tally
 * @typedef {[player: number, row: number, col: number, mine: boolean]} Call
 * @typedef {[player: number, delta: number, score: number, total: number]} Score
 * @typedef {{id: number, name: string, address: string | null, bot: boolean, connected: boolean,
 *   role: string, score: number, total: number, rank: number | null, idle?: boolean, strategy?: string,
 *   first_round?: number, enters?: string, time_ms?: number, owner?: boolean, kicked?: boolean}} Player
 * @typedef {{name: string, points: number, matches: number, wins: number, rank: number, player?: number,
 *   bot?: boolean}} TotalsRow
 * @typedef {{rows: number, cols: number, mines: number, match_ms: number, round_ms: number,
 *   hold_ms: number, odds: boolean, auto_start: number, fixed: boolean, gather_ms: number,
 *   drop_in: boolean, idle_rounds: number, tiebreak: boolean}} Settings
 * @typedef {{room: string, players: number, playing: boolean, locked: boolean, closed?: boolean}} Summary
 *
 * @typedef {{type: "picked", match: number, round: number, row: number, col: number, mine: boolean}} Picked
 * @typedef {{type: "undecided", round: number, count: number, players: number[], picked?: number}} Undecided
 * @typedef {{type: "odds", match: number, round: number, percents: number[][] | null}} Odds
 * @typedef {{type: "reveal", round: number, pot: number, cells: [number, number, string][],
 *   tallies: Tally[], calls: Call[], scores: Score[]}} Reveal
 * @typedef {{type: "outcome", round: number, correct: boolean, delta: number, score: number,
 *   total: number}} Outcome
 * @typedef {{type: "standings", match: number, reason: string, board: string[], total: number,
 *   players: Player[], you: Player | null, stopped_by?: string | null, cause?: string}} Standings
 * @typedef {{type: "paused", paused: boolean, round_ms: number, match_ms: number, reveal_ms?: number,
 *   pause_ms?: number, by?: string}} Paused
 * @typedef {{type: "totals", span: "evening" | "season", offset: number, total: number, rows: TotalsRow[]}} Totals
 * @typedef {{type: "players", order: string, offset: number, total: number, players: Player[],
 *   calls: Call[]}} Players
 * @typedef {{type: "rooms", rooms: Summary[], total: number}} Rooms
 * @typedef {{type: "kicked", player: number, name: string, by: string | null, banned: boolean,
 *   erased?: boolean}} Kicked
 * @typedef {{type: "notice", text: string, code?: string | null}} Notice
 * @typedef {{type: "ban_reach", player: number, others: number, yours?: boolean}} BanReach
 * @typedef {import("./review-types.js").Review} Review
 *
 * @typedef {Picked | Undecided | Odds | Reveal | Outcome | Standings | Players | Rooms | Kicked | Notice
 *   | Paused | Totals | {type: "ready"} | {type: "totals_changed"}
 *   | {type: "welcome", room: string, token: string, you: Player}
 *   | {type: "you", player: Player}
 *   | {type: "settings", settings: Settings}
 *   | {type: "roster", host: number | null, total: number, players?: Player[] | null, stands_in?: boolean}
 *   | {type: "match", match: number, mines: number, board: string[]}
 *   | {type: "round", match: number, round: number, pot: number, round_ms: number, match_ms: number}
 *   | {type: "picks", round: number, tallies: Tally[], calls?: Call[] | null}
 *   | {type: "hold", round: number, reveal_ms: number}
 *   | {type: "access", closed: boolean, locked: boolean, bans?: number}
 *   | {type: "countdown", start_ms: number | null}
 *   | {type: "pong"}
 *   | Review
 *   | BanReach
 *   | {type: "error", code: string, message: string, detail?: string, request: string | null, id: number | null}
 *   | {type: "bye", code: string, message: string}} ServerEvent
 * @typedef {{type: string, [field: string]: unknown}} Request
 */

export {};
