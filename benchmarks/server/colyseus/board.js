export const HIDDEN = -1;
export const MINE = 9;

/** The solution, which stays on the server. Cells are numbered row by row. */
export class Board {
  constructor(rows, cols, mines) {
    Object.assign(this, { rows, cols, hidden: rows * cols });
    this.values = new Int8Array(rows * cols);
    this.revealed = new Uint8Array(rows * cols);
    for (let placed = 0; placed < mines; ) {
      const cell = Math.floor(Math.random() * this.values.length);
      if (this.values[cell] === MINE) continue;
      this.values[cell] = MINE;
      for (const near of this.neighbours(cell)) if (this.values[near] !== MINE) this.values[near]++;
      placed++;
    }
  }

  neighbours(cell) {
    const row = Math.floor(cell / this.cols);
    const col = cell % this.cols;
    const found = [];
    for (let r = Math.max(row - 1, 0); r <= Math.min(row + 1, this.rows - 1); r++)
      for (let c = Math.max(col - 1, 0); c <= Math.min(col + 1, this.cols - 1); c++)
        if (r !== row || c !== col) found.push(r * this.cols + c);
    return found;
  }

  opening() {
    const cells = [...this.values.keys()];
    const blank = cells.filter((cell) => this.values[cell] === 0);
    const choices = blank.length ? blank : cells.filter((cell) => this.values[cell] !== MINE);
    return choices[Math.floor(Math.random() * choices.length)];
  }

  /** Reveals cells, cascading from blanks, and returns those newly opened. */
  reveal(cells) {
    const opened = [];
    for (const queue = [...cells]; queue.length; ) {
      const cell = queue.pop();
      if (this.revealed[cell]) continue;
      this.revealed[cell] = 1;
      opened.push(cell);
      if (this.values[cell] === 0) queue.push(...this.neighbours(cell));
    }
    this.hidden -= opened.length;
    return opened;
  }
}
