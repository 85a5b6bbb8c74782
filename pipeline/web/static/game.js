// One game on one board. The server says what is legal; this keeps the history and the selection.

import { post } from "./api.js";
import { Board } from "./board.js";
import { counted } from "./dom.js";
import { listen } from "./input.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const names = (moves) => moves.map((move) => move.name);
const positionAfter = (instance, history) =>
  post("/api/chess/position", { instance, moves: names(history.played) });

/** Fires "leave", with any move being played, as the position changes, and "change" afterwards. */
export class Game extends EventTarget {
  #selected = null;

  static async open(stage, instance, history) {
    return new Game(stage, instance, history, await positionAfter(instance, history));
  }

  constructor(stage, instance, history, position) {
    super();
    Object.assign(this, { instance, history, position });
    this.board = new Board(stage, position.board);
    listen(this.board, {
      choose: (square) => inTurn(() => this.#choose(square)),
      lift: (square) => inTurn(() => this.#markCaptures(square)),
      drop: (from, to) => inTurn(() => this.#drop(from, to)),
      cancel: () => inTurn(() => this.#selected && this.#deselect()),
    });
    this.#settle();
  }

  /** What the server needs to know to search from here. */
  get request() {
    return { instance: this.instance, moves: names(this.history.played) };
  }

  undo() {
    return this.history.canUndo && this.#go(this.history.undo(), "Undone.");
  }

  redo() {
    return this.history.canRedo && this.#go(this.history.redo(), "Redone.");
  }

  restart() {
    return this.history.played.length && this.#go(this.history.restart(), "Restarted.");
  }

  goTo(count) {
    return this.#go(this.history.after(count), count ? `At move ${count}.` : "At the start.");
  }

  /** Make a capture that the server has named. */
  play(move, { dropped = false } = {}) {
    // Drawn at once, so that the piece never waits for the server.
    const { [move.from]: piece, ...others } = this.position.pieces;
    this.board.draw({ ...others, [move.to]: piece }, dropped ? null : move);
    this.board.tint(move);
    return this.#go(this.history.play(move), `${move.name}.`, move);
  }

  async #go(history, news, played = null) {
    this.dispatchEvent(new CustomEvent("leave", { detail: played }));
    this.#select(null);
    this.board.point(null);
    history.save(this.instance);
    try {
      this.position = await positionAfter(this.instance, history);
    } catch (error) {
      this.#settle();
      throw error;
    }
    const slide = played ? null : slideBetween(this.history, history);
    this.history = history;
    this.#settle(news, slide);
  }

  #settle(news = "", slide = null) {
    const { pieces, won } = this.position;
    this.history.save(this.instance);
    this.board.draw(pieces, slide);
    this.board.tint(this.history.played.at(-1));
    this.board.mark("winner", won ? Object.keys(pieces) : []);
    this.report(news);
    this.dispatchEvent(new Event("change"));
  }

  /** Say how the game stands, after any news. */
  report(news = "") {
    const { pieces, captures, won } = this.position;
    const played = this.history.played.length;
    const left = counted(Object.keys(pieces).length, "piece");
    const tell = (message, tone) => say(`${news} ${message}`.trim(), tone);
    if (won) say(played ? `Solved in ${counted(played, "move")}!` : "Solved: one piece.", "won");
    else if (captures.length && played) tell(`${left} left.`);
    else if (captures.length) tell(`Capture with every move until one of the ${left} is left.`);
    else if (played)
      tell(`Dead end: ${left} and no captures left. Undo to try another way.`, "bad");
    else tell("Dead end: no piece on this board can capture.", "bad");
  }

  #capturesFrom(square) {
    return this.position.captures.filter((move) => move.from === square);
  }

  #capture(from, to) {
    return this.#capturesFrom(from).find((move) => move.to === to);
  }

  #choose(square) {
    const move = this.#capture(this.#selected, square);
    if (move) return this.play(move);
    if (!this.position.captures.length) return this.#select(null);
    if (square === this.#selected || !this.position.pieces[square]) return this.#deselect();
    this.#select(square);
    const { name, left } = this.position.pieces[square];
    const targets = this.#capturesFrom(square).map((capture) => capture.to);
    const allowance = left === null ? "" : `, with ${counted(left, "capture")} left,`;
    const reach = targets.length ? `can capture ${targets.join(", ")}` : "cannot capture";
    say(`The ${name} on ${square}${allowance} ${reach}.`);
  }

  #drop(from, to) {
    if (from === to) return this.#choose(from); // A click with an unsteady hand.
    const move = this.#capture(from, to);
    if (move) return this.play(move, { dropped: true });
    this.#select(null);
    const piece = this.position.pieces[from];
    this.report(piece && to ? `The ${piece.name} on ${from} cannot capture on ${to}.` : "");
  }

  #deselect() {
    if (this.#selected) this.report();
    this.#select(null);
  }

  #select(square) {
    this.#selected = square;
    this.#markCaptures(square);
  }

  #markCaptures(square) {
    const targets = this.#capturesFrom(square).map((move) => move.to);
    this.board.mark("selected", [square]);
    this.board.mark("target", targets);
  }
}

/** The piece's way from one history's position to the other's, if they are one move apart. */
function slideBetween(before, after) {
  const step = after.place - before.place;
  const move = after.log[Math.min(before.place, after.place)];
  if (Math.abs(step) !== 1 || move.restart) return null;
  return step > 0 ? move : { from: move.to, to: move.from };
}
