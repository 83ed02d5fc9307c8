// The type checker reads the shape of the `review` event (docs/review.md) here. A browser never loads this.

/**
 * @typedef {[round: number, cell: number, mine: boolean, points: number, chance: number, blunder: number]} Call
 * @typedef {[rounds: number, points: number]} Cost
 * @typedef {{possible: number, wrong: Cost, shared: Cost, missed: Cost, costliest_round: number | null}} Costs
 * @typedef {{id: number, name: string, bot: boolean, rank: number, score: number, luck: number, right: number,
 *   wrong: number, blunders: number, calls: Call[], first_round: number, strategy: string | null,
 *   costs: Costs, time_ms?: number | null}} Player
 * @typedef {{round: number, pot: number, opened: number[], tallies: number[][], best_chance: number,
 *   missed: number | null, leaders: number[] | null, usual: number, odds: [number, number][],
 *   better: [cell: number, mine: boolean, chance: number] | null}} Round
 * @typedef {{kind: string, player: number, name: string, value: number, round: number | null,
 *   cell: number | null, mine: boolean | null}} Award
 * @typedef {{type: "review", match: number, reason: string, stopped_by: string | null, board: string[],
 *   opening: number[], total: number, total_rounds: number, rounds_without_odds: number, rounds: Round[],
 *   players: Player[], awards?: Award[], you: Player | null,
 *   incidents: {round: number, player: number, kind: string, by: string | null}[]}} Review
 * @typedef {{review: Review, step: number, selected: string, players: Player[], followed: Player,
 *   goTo: (step: number, cell?: number) => void, showRound: (round: number) => void,
 *   follow: (player: Player) => void}} Viewer
 */

export {};
