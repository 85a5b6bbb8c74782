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

  /** The game that this tab had on the instance, if any. */
  static load(instance) {
    try {
      const { log, place } = JSON.parse(sessionStorage.getItem(instance));
      return new History([...log], place);
    } catch {
      return new History();
    }
  }

  save(instance) {
    try {
      sessionStorage.setItem(instance, JSON.stringify(this));
    } catch {
      // Storage is full or forbidden. The game goes on, though a reload will forget it.
    }
  }

  get #start() {
    return this.log.slice(0, this.place).findLastIndex((entry) => entry.restart) + 1;
  }

  /** The moves that led to the current position. */
  get played() {
    return this.log.slice(this.#start, this.place);
  }

  /** Those, and the undone moves that follow them. */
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

  play(entry) {
    return new History([...this.log.slice(0, this.place), entry], this.place + 1);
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

  /** The position after this many moves of the line. */
  after(count) {
    return new History(this.log, this.#start + count);
  }
}
