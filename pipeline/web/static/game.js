// One game on one board. The server says what is legal; this keeps the history.

import { inDeck, post } from "./api.js";
import { Board } from "./board.js";
import { verdict } from "./commentary.js";
import { Hand } from "./hand.js";
import { History } from "./history.js";
import { say } from "./status.js";

const positionAfter = (instance, history) =>
  post(inDeck("position"), { instance, moves: history.names });

/** Fires "leave", saying if Solve did it, as the position changes, and "change" afterwards. */
export class Game extends EventTarget {
  /** Whether the board is known to have no solution. */
  hopeless = false;
  /** The length of its shortest solution, once that is known. */
  shortest = null;

  static async open(stage, save) {
    let news = "";
    const position = await positionAfter(save.instance, save.history).catch(({ message }) => {
      news = `The saved game cannot be played: ${message}.`; // As when a plugin has been edited.
      return positionAfter(save.instance, (save.history = new History()));
    });
    if (position.won && save.standing.state === "new") await save.keep(); // It began solved.
    return new Game(stage, save, position, news);
  }

  constructor(stage, save, position, news) {
    super();
    Object.assign(this, { save, instance: save.instance, history: save.history, position });
    this.board = new Board(stage);
    this.hand = new Hand(this);
    this.#draw();
    this.report(news);
  }

  /** What the server needs to know to search from here. */
  get request() {
    return { instance: this.instance, moves: this.history.names };
  }

  undo() {
    return this.history.canUndo && this.#step(this.history.undo(), "Undone");
  }

  redo() {
    return this.history.canRedo && this.#step(this.history.redo(), "Redone");
  }

  #step(history, done) {
    const count = Math.abs(history.place - this.history.place);
    const bySolve = history.log[Math.min(history.place, this.history.place)].bySolve;
    const all = count > 1 ? `: all ${count} moves${bySolve ? " of Solve" : ""}` : "";
    return this.#go(history, `${done}${all}.`);
  }

  restart() {
    return this.history.played.length && this.#go(this.history.restart(), "Restarted.");
  }

  goTo(count) {
    return this.#go(this.history.after(count), count ? `At move ${count}.` : "At the start.");
  }

  /** Make moves that the server has named. They are undone together, with any that they join. */
  play(names, { bySolve = false, joined = false } = {}) {
    const entries = names.map((name, index) => ({ name, bySolve, joined: joined || index > 0 }));
    return this.#go(this.history.play(...entries), `${names.at(-1)}.`, bySolve);
  }

  async #go(history, news, bySolve = false) {
    this.dispatchEvent(new CustomEvent("leave", { detail: bySolve }));
    this.hand.select(null);
    const [before, step] = [this.position, history.played.length - this.history.played.length];
    this.position = await positionAfter(this.instance, history);
    this.history = history;
    this.#draw({ 1: this.position.last, "-1": before.last }[step], step < 0);
    await this.save.keep(history);
    this.report(news);
    this.dispatchEvent(new Event("change"));
  }

  #draw(gesture, back) {
    const { board, position } = this;
    board.draw(position.picture, gesture, back);
    board.tint(position.last);
    board.point(null);
    board.frame.classList.toggle("won", position.won);
    if (position.gestures.some(({ key }) => key)) board.frame.classList.add("steered");
    // The board is one stop for Tab, which moves with the focus.
    if (board.grid.querySelector("[tabindex]")) return;
    [...board.spots.values()].forEach(({ cell }, index) => (cell.tabIndex = index ? -1 : 0));
  }

  /** Say how the game stands, after any news. */
  report(news = "") {
    say(...verdict(this, news));
  }
}
