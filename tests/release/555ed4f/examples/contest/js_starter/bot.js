// Pick a cell that is more likely to be safe than a mine, if there is one.
function play({ hidden_cells, odds, seed }) {
  const likely = hidden_cells.filter(([row, col]) => odds && odds[row][col] < 0.5);
  const cells = likely.length ? likely : hidden_cells;
  const [row, col] = cells[seed % cells.length];
  return { row, col, mine: likely.length === 0 };
}

import("node:readline").then(async ({ createInterface }) => {
  console.log(JSON.stringify({ odds: true })); // ready; print {} if you need no odds
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "turn") console.log(JSON.stringify(play(message)));
  }
});
