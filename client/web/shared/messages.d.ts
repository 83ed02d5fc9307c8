// `make schema` writes this file from the protocol's schema. A browser never loads it.

/** What a client sends. A field that is not required may be absent or null. The server ignores a field that it does not know. */
export type Request = Join | ListRooms | Pick | Ping | ListPlayers | ListTotals | Rename | Back | Leave | GetOdds | GetReview | Configure | Start | Stop | Pause | AddBot | Kick | CheckBan | SetAccess | Appoint | Merge | ResetTotals;

/** What the server sends. A required field is always there. Any other is left out, or null, while it does not apply. */
export type ServerEvent = Welcome | Ready | You | NewSettings | Roster | Countdown | Match | Round | Picked | Picks | Undecided | Odds | Hold | Paused | Reveal | Outcome | Standings | Review | Players | Totals | TotalsChanged | Rooms | Access | Kicked | BanReach | Notice | Pong | Error | Bye;

/** Takes a seat, or resumes one. The answer is `welcome`, the room's state, and then `ready`. */
export type Join = {
	type: "join";
	id?: number | null;
	version: number;
	name?: string | null;
	room?: string | null;
	password?: string | null;
	token?: string | null;
	bot?: boolean | null;
	spectator?: boolean | null;
	grace?: boolean | null;
	presenter?: boolean | null;
	progress?: boolean | null;
	key?: string | null;
	host_key?: string | null;
	if_free?: boolean | null;
};

/** Asks for `rooms`. It needs no seat. */
export type ListRooms = {
	type: "list_rooms";
	id?: number | null;
	password?: string | null;
};

/** Makes your one call of this round. The answer is `picked`, and then `picks`. */
export type Pick = {
	type: "pick";
	id?: number | null;
	match: number;
	round: number;
	row: number;
	col: number;
	mine: boolean;
};

/** Asks for a `pong`, before which everything that is due to you arrives. It needs no seat. */
export type Ping = {
	type: "ping";
	id?: number | null;
};

/** Asks for a page of `players`. */
export type ListPlayers = {
	type: "list_players";
	id?: number | null;
	offset: number;
	limit: number;
	order?: "list" | "rank" | null;
};

/** Asks for a page of `totals`. */
export type ListTotals = {
	type: "list_totals";
	id?: number | null;
	span: "evening" | "season";
	offset: number;
	limit: number;
};

/** Changes your nickname between matches. The host may rename anyone at any time. */
export type Rename = {
	type: "rename";
	id?: number | null;
	name: string;
	player?: number | null;
};

/** Says that you are no longer idle, so that rounds wait for you again. */
export type Back = {
	type: "back";
	id?: number | null;
};

/** Gives up your seat. The answer is `bye`. */
export type Leave = {
	type: "leave";
	id?: number | null;
};

/** Asks for this round's `odds`, if the host allows them. */
export type GetOdds = {
	type: "get_odds";
	id?: number | null;
};

/** Asks for the `review` of the last match, between matches. */
export type GetReview = {
	type: "get_review";
	id?: number | null;
};

/** The host changes the settings that this names, between matches. */
export type Configure = {
	type: "configure";
	id?: number | null;
	size?: "small" | "medium" | "large" | null;
	layout?: string[] | null;
	rows?: number | null;
	cols?: number | null;
	mines?: number | null;
	match_ms?: number | null;
	round_ms?: number | null;
	hold_ms?: number | null;
	odds?: boolean | null;
	auto_start?: number | null;
	gather_ms?: number | null;
	drop_in?: boolean | null;
	idle_rounds?: number | null;
	tiebreak?: boolean | null;
};

/** The host starts a match. */
export type Start = {
	type: "start";
	id?: number | null;
};

/** The host ends the match, with the scores so far. */
export type Stop = {
	type: "stop";
	id?: number | null;
};

/** The host stops the clocks, or lets them run again. Picks are still taken, but nothing is revealed. */
export type Pause = {
	type: "pause";
	id?: number | null;
	paused: boolean;
};

/** The host seats one of the server's own bots. */
export type AddBot = {
	type: "add_bot";
	id?: number | null;
	strategy?: string | null;
};

/** The host takes a player's seat away. */
export type Kick = {
	type: "kick";
	id?: number | null;
	player: number;
	ban?: boolean | null;
	erase?: boolean | null;
};

/** The host asks whom else a ban of this player would affect. The answer is `ban_reach`. */
export type CheckBan = {
	type: "check_ban";
	id?: number | null;
	player: number;
};

/** The host changes who may come in. Only what this names is changed. */
export type SetAccess = {
	type: "set_access";
	id?: number | null;
	closed?: boolean | null;
	password?: string | null;
	lift_bans?: boolean | null;
};

/** The host hands the role, and any ownership, to another player. */
export type Appoint = {
	type: "appoint";
	id?: number | null;
	player: number;
};

/** The host makes a member the same person as an earlier one, whose name and totals they take over. */
export type Merge = {
	type: "merge";
	id?: number | null;
	player: number;
	name: string;
};

/** The host starts a new evening or a new season. */
export type ResetTotals = {
	type: "reset_totals";
	id?: number | null;
	span: "evening" | "season";
};

/** You have a seat. Forget all that you knew of the room: its state follows. */
export type Welcome = {
	type: "welcome";
	version: number;
	room: string;
	token: string;
	you: Player;
};

/** A seat in the room. */
export type Player = {
	id: number;
	name: string;
	address: string | null;
	bot: boolean;
	connected: boolean;
	role: "player" | "spectator" | "waiting";
	score: number;
	total: number;
	rank: number | null;
	idle: boolean;
	strategy?: string | null;
	first_round?: number | null;
	enters?: string | null;
	time_ms?: number | null;
	owner?: boolean | null;
	kicked?: boolean | null;
	member?: boolean | null;
};

/** All of the room's state has come, after a join or a resume. */
export type Ready = {
	type: "ready";
};

/** Your own seat, at the start of each match and when it changes. */
export type You = {
	type: "you";
	player: Player;
};

/** The settings of the running or the next match. */
export type NewSettings = {
	type: "settings";
	settings: Settings;
};

/** A room's rules. */
export type Settings = {
	rows: number;
	cols: number;
	mines: number;
	match_ms: number;
	round_ms: number;
	hold_ms: number;
	odds: boolean;
	auto_start: number;
	fixed: boolean;
	gather_ms: number;
	drop_in: boolean;
	idle_rounds: number;
	tiebreak: boolean;
};

/** Who is in the room. */
export type Roster = {
	type: "roster";
	host: number | null;
	total: number;
	players?: Player[] | null;
	stands_in?: boolean | null;
};

/** A match will start by itself, or no longer will. */
export type Countdown = {
	type: "countdown";
	start_ms: number | null;
};

/** A match has started, or was running when you joined. */
export type Match = {
	type: "match";
	match: number;
	mines: number;
	board: string[];
};

/** A round is open for picks. */
export type Round = {
	type: "round";
	match: number;
	round: number;
	pot: number;
	round_ms: number;
	match_ms: number;
};

/** Your pick stands. */
export type Picked = {
	type: "picked";
	match: number;
	round: number;
	row: number;
	col: number;
	mine: boolean;
};

/** The others' picks in this round, which you are told only once you have picked. */
export type Picks = {
	type: "picks";
	round: number;
	tallies: Tally[];
	calls?: Call[] | null;
};

/** Whom the round still waits for. It is sent to those who have no pick. */
export type Undecided = {
	type: "undecided";
	round: number;
	count: number;
	players: number[];
	picked?: number | null;
};

/** The answer to `get_odds`. */
export type Odds = {
	type: "odds";
	match: number;
	round: number;
	percents: number[][] | null;
};

/** Everyone has picked, and the reveal follows shortly. */
export type Hold = {
	type: "hold";
	round: number;
	reveal_ms: number;
};

/** The clocks have stopped, or run again. Set yours from this. */
export type Paused = {
	type: "paused";
	paused: boolean;
	round_ms: number;
	match_ms: number;
	reveal_ms?: number | null;
	pause_ms?: number | null;
	by?: string | null;
};

/** A round has ended, and its picks are scored. */
export type Reveal = {
	type: "reveal";
	round: number;
	pot: number;
	cells: Cell[];
	tallies: Tally[];
	calls: Call[];
	scores: Score[];
};

/** What your pick scored in the round that was just revealed. */
export type Outcome = {
	type: "outcome";
	round: number;
	correct: boolean;
	delta: number;
	score: number;
	total: number;
};

/** A match has ended. It is sent again if the host erases one of its players. */
export type Standings = {
	type: "standings";
	match: number;
	reason: "cleared" | "stopped" | "time";
	board: string[];
	total: number;
	players: Player[];
	you: Player | null;
	stopped_by?: string | null;
	cause?: string | null;
};

/** The last match, call by call. A cell is `row * cols + col`. A chance is a whole percentage: 0 or 100 only if certain, and -1 if unknown. */
export type Review = {
	type: "review";
	match: number;
	reason: "cleared" | "stopped" | "time";
	stopped_by: string | null;
	board: string[];
	opening: number[];
	total: number;
	total_rounds: number;
	rounds_without_odds: number;
	rounds: ReviewedRound[];
	players: ReviewedPlayer[];
	incidents: Incident[];
	you: ReviewedPlayer | null;
	awards?: Award[];
};

/** A round of a review. A round in which nobody picked is left out. */
export type ReviewedRound = {
	round: number;
	pot: number;
	opened: number[];
	tallies: ReviewedTally[];
	best_chance: number;
	missed: number | null;
	leaders: number[] | null;
	usual: number;
	odds: OwnChance[];
	better: BetterCall | null;
};

/** A player of a review. */
export type ReviewedPlayer = {
	id: number;
	name: string;
	bot: boolean;
	rank: number;
	score: number;
	luck: number;
	right: number;
	wrong: number;
	blunders: number;
	calls: ReviewedCall[];
	costs: Costs;
	first_round: number;
	strategy: string | null;
	time_ms: number | null;
};

/** Where a player's points went. The score and the three costs add up to `possible`. */
export type Costs = {
	possible: number;
	wrong: Cost;
	shared: Cost;
	missed: Cost;
	costliest_round: number | null;
};

/** A player came or went during a match. */
export type Incident = {
	round: number;
	player: number;
	kind: string;
	by: string | null;
};

/** One of a match's awards. */
export type Award = {
	kind: string;
	player: number;
	name: string;
	value: number;
	round: number | null;
	cell: number | null;
	mine: boolean | null;
};

/** The answer to `list_players`. */
export type Players = {
	type: "players";
	order: "list" | "rank";
	offset: number;
	total: number;
	players: Player[];
	calls: Call[];
};

/** The answer to `list_totals`. */
export type Totals = {
	type: "totals";
	span: "evening" | "season";
	offset: number;
	total: number;
	rows: TotalsRow[];
};

/** One person's totals over an evening or a season. */
export type TotalsRow = {
	name: string;
	points: number;
	matches: number;
	wins: number;
	rank: number;
	player: number | null;
	bot: boolean | null;
	strategy: string | null;
};

/** The host has changed the totals, so fetch any table that you show again. */
export type TotalsChanged = {
	type: "totals_changed";
};

/** The answer to `list_rooms`. */
export type Rooms = {
	type: "rooms";
	rooms: RoomSummary[];
	total: number;
};

/** One room in a list of them. */
export type RoomSummary = {
	room: string;
	players: number;
	playing: boolean;
	locked: boolean;
	closed?: boolean;
};

/** Who may come in. */
export type Access = {
	type: "access";
	closed: boolean;
	locked: boolean;
	bans: number;
};

/** A player was removed from the room. */
export type Kicked = {
	type: "kicked";
	player: number;
	name: string;
	by: string | null;
	banned: boolean;
	erased?: boolean | null;
};

/** The answer to `check_ban`. */
export type BanReach = {
	type: "ban_reach";
	player: number;
	others: number;
	yours?: boolean;
};

/** A word from the server or its operator. */
export type Notice = {
	type: "notice";
	text: string;
	code?: string | null;
};

/** The answer to `ping`. */
export type Pong = {
	type: "pong";
	id: number | null;
};

/** A request was refused, and changed nothing. */
export type Error = {
	type: "error";
	code: string;
	message: string;
	request: string | null;
	id: number | null;
	detail?: string | null;
	until?: number | null;
};

/** The server is about to close the connection. */
export type Bye = {
	type: "bye";
	code: string;
	message: string;
	until?: number | null;
};

/** How many made each call on a cell. */
export type Tally = [row: number, col: number, not_a_mine: number, mine: number];

/** One player's pick. */
export type Call = [player: number, row: number, col: number, mine: boolean];

/** A cell that has been revealed. Its symbol is 0 to 8, or * for a mine. */
export type Cell = [row: number, col: number, symbol: string];

/** What a player's pick scored, and their score and total after it. */
export type Score = [player: number, delta: number, score: number, total: number];

/** How many made each call on a cell. */
export type ReviewedTally = [cell: number, not_a_mine: number, mine: number];

/** A cell's own chance of a mine from this round on, or -1 to give it the usual one again. */
export type OwnChance = [cell: number, chance: number];

/** A call and its chance of being right. */
export type BetterCall = [cell: number, mine: boolean, chance: number];

/** A call and its chance of being right. `blunder` is 0 for none, 1 for provably wrong, and 2 for a needless guess. */
export type ReviewedCall = [round: number, cell: number, mine: boolean, points: number, chance: number, blunder: number];

/** A number of rounds, and the points that they cost. */
export type Cost = [rounds: number, points: number];
