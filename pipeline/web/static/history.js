// What the player has done, as a value: a log of moves and restarts, and a place in it.
//
// A restart is an entry like any other, so it can be undone. A move that is `joined` to the one
// before is undone and redone with it, which makes a whole Solve one step.

const RESTART = { restart: true };

export class History {
  constructor(log = [], place = 0) {
    this.log = log;
    this.place = place;
  }

  /** A game that has come this far, where Solve may have played the last move. */
  static of(names, bySolve) {
    const log = names.map((name, index) => ({
      name,
      bySolve: bySolve && index + 1 === names.length,
    }));
    return new History(log, log.length);
  }

  get #start() {
    return this.log.slice(0, this.place).findLastIndex((entry) => entry.restart) + 1;
  }

  /** The moves that led to the current position. */
  get played() {
    return this.log.slice(this.#start, this.place);
  }

  get names() {
    return this.played.map((move) => move.name);
  }

  /** Whether Solve played the last of them. */
  get bySolve() {
    return Boolean(this.played.at(-1)?.bySolve);
  }

  /** The moves played, and the undone moves that follow them. */
  get line() {
    const rest = this.log.slice(this.#start);
    const end = rest.findIndex((entry) => entry.restart);
    return end < 0 ? rest : rest.slice(0, end);
  }

  get canUndo() {
    return this.place > 0;
  }

  get canRedo() {
    return this.place < this.log.length;
  }

  play(...entries) {
    return new History([...this.log.slice(0, this.place), ...entries], this.place + entries.length);
  }

  restart() {
    return this.play(RESTART);
  }

  undo() {
    let place = this.place - 1;
    while (this.log[place].joined) place--;
    return new History(this.log, place);
  }

  redo() {
    let place = this.place + 1;
    while (this.log[place]?.joined) place++;
    return new History(this.log, place);
  }

  /** The position after this many moves of the line. Undo and Redo then go a move at a time. */
  after(count) {
    const log = this.log.map((entry) => ({ ...entry, joined: false }));
    return new History(log, this.#start + count);
  }
}
