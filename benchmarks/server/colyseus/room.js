// Minepot's game the Colyseus way: synchronised state, and a StateView that hides picks until you have made yours.
// It leaves out the hold, resuming, spectators, rate limits and name rules, all of which Minepot pays for.
import { Room } from "@colyseus/core";
import { schema, StateView, t } from "@colyseus/schema";
import { Board, HIDDEN, MINE } from "./board.js";

const LISTED_PLAYERS = 100; // as in Minepot, only their calls are shown one by one

const Player = schema(
  { name: t.string(), playing: t.boolean(), delta: t.number(), score: t.number(), total: t.number() },
  "Player",
);
// A call is cell * 2 + mine. `tallies` counts each call; plain numbers cost far less than a schema for each.
const Picks = schema({ tallies: t.map("number"), calls: t.map("number") }, "Picks");
const State = schema(
  {
    match: t.number(),
    round: t.number(),
    pot: t.number(),
    roundMs: t.number(),
    playing: t.boolean(),
    board: t.array("int8"),
    players: t.map(Player),
    picks: t.ref(Picks).view(),
  },
  "State",
);

export class MinesRoom extends Room {
  state = new State({ match: 0, round: 0, playing: false });
  picks = new Map(); // client => { cell, mine, call }
  playerCount = 0;

  onCreate({ patchMs }) {
    if (patchMs) this.patchRate = patchMs;
    this.onMessage("start", (client, settings) => this.start(client, settings));
    this.onMessage("pick", (client, pick) => this.pick(client, pick));
  }

  onJoin(client, { name }) {
    const player = new Player({ name: String(name).slice(0, 16), playing: false, delta: 0, score: 0, total: 0 });
    this.state.players.set(client.sessionId, player);
    client.userData = { player, listed: this.clients.length <= LISTED_PLAYERS };
    client.view = new StateView();
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
    this.picks.delete(client);
    if (client.userData.player.playing) this.playerCount--;
  }

  start(client, { side, mines, roundMs }) {
    const { state } = this;
    if (client !== this.clients[0]) return client.send("refused", "not_host");
    if (state.playing) return client.send("refused", "match_running");
    this.board = new Board(side, side, mines);
    this.playerCount = this.clients.length;
    for (const player of state.players.values()) player.assign({ playing: true, score: 0 });
    state.assign({ match: state.match + 1, round: 0, roundMs, playing: true });
    state.board = Array(side * side).fill(HIDDEN);
    this.openRound(this.show([this.board.opening()]));
  }

  pick(client, { match, round, row, col, mine }) {
    const { state, board } = this;
    if (!state.playing) return client.send("refused", "no_match");
    if (!client.userData.player.playing) return client.send("refused", "not_playing");
    if (match !== state.match || round !== state.round) return client.send("refused", "stale_round");
    if (this.picks.has(client)) return client.send("refused", "already_picked");
    const cell = row * board.cols + col;
    if (!(col >= 0 && col < board.cols && board.revealed[cell] === 0)) return client.send("refused", "bad_cell");

    const call = cell * 2 + Number(mine);
    this.picks.set(client, { cell, mine, call });
    const { tallies, calls } = state.picks;
    tallies.set(String(call), (tallies.get(String(call)) ?? 0) + 1);
    if (client.userData.listed) calls.set(client.sessionId, call);
    client.view.add(state.picks);
    client.send("picked", { row, col, mine });
    if (this.picks.size === this.playerCount) this.reveal();
  }

  reveal() {
    const { state, board } = this;
    this.deadline.clear();
    for (const [client, { cell, mine, call }] of this.picks) {
      const alike = state.picks.tallies.get(String(call));
      const right = mine === (board.values[cell] === MINE);
      const delta = right ? Math.ceil(state.pot / alike) : -Math.ceil(state.pot / alike / 3);
      const { player } = client.userData;
      player.assign({ delta, score: player.score + delta, total: player.total + delta });
    }
    const tallies = Array.from(state.picks.tallies, ([call, count]) => [Number(call), count]);
    this.broadcast("reveal", { tallies, calls: Array.from(state.picks.calls) });
    const opened = this.show(tallies.map(([call]) => call >> 1));
    this.picks.clear();
    if (board.hidden) return this.openRound(opened);
    state.playing = false;
    this.tellDriver({ round: 0 });
  }

  show(cells) {
    const opened = this.board.reveal(cells);
    for (const cell of opened) this.state.board[cell] = this.board.values[cell];
    return opened;
  }

  openRound(opened) {
    const { state } = this;
    state.round++;
    state.pot = Math.max(5, Math.ceil(this.playerCount / 2));
    state.picks = new Picks(); // in nobody's view yet
    this.deadline = this.clock.setTimeout(() => this.reveal(), state.roundMs);
    this.tellDriver({ match: state.match, round: state.round, opened });
  }

  /** The driver does not decode state patches, so one client in each room gets this once a round. */
  tellDriver(news) {
    this.clients[0]?.sendBytes("round", Buffer.from(JSON.stringify(news)));
  }
}
