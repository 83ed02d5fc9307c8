// bun server.js PLAYERS_PER_ROOM [PATCH_MS]
import { Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { MinesRoom } from "./room.js";

const [playersPerRoom, patchMs] = process.argv.slice(2).map(Number);

// Every room allocates this much, so small rooms keep the default. It holds all the views of one patch.
if (playersPerRoom > 100) Encoder.BUFFER_SIZE = playersPerRoom * 8 * 1024;

// Minepot's clients ping every 15 s. The default of 3 s would cost Colyseus more.
const transport = new WebSocketTransport({ pingInterval: 15_000 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("mines", MinesRoom, { patchMs }).filterBy(["table"]);
await server.listen(0, "127.0.0.1", 4096);
console.log(`listening on 127.0.0.1:${transport.server.address().port}`);
