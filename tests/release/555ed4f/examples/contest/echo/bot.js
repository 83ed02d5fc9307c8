import("node:readline").then(async ({ createInterface }) => {
  console.log(JSON.stringify({ odds: true }));
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(`heard ${line}`);
    const { type, hidden_cells } = JSON.parse(line);
    if (type !== "turn") continue;
    const [row, col] = hidden_cells[0];
    console.log(JSON.stringify({ row, col, mine: false }));
  }
});
