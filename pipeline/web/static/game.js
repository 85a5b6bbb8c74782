// One game on one board. The server says what is legal; this keeps the history and the selection.

import { inDeck, post } from "./api.js";
import { Board } from "./board.js";
import { prospects, verdict } from "./commentary.js";
import { least } from "./dom.js";
import { History } from "./history.js";
import { ARROWS, between, distance, listen } from "./input.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const SHORTEST_FLICK = 0.35; // In squares.
const WIDEST_FLICK = 0.5; // In radians, to either side.

const positionAfter = (instance, history) =>
  post(inDeck("position"), { instance, moves: history.names });

/** Fires "leave", saying if Solve did it, as the position changes, and "change" afterwards. */
export class Game extends EventTarget {
  /** Whether the board is known to have no solution. */
  hopeless = false;
  /** The length of its shortest solution, once that is known. */
  shortest = null;
  /** The moves that an ambiguous gesture could mean. */
  choices = [];
  #selected = null;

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
    this.board.frame.dataset.dragging = position.dragging;
    listen(this.board, {
      choose: (spot) => inTurn(() => this.#choose(spot)),
      lift: (spot) => inTurn(() => this.#markTargets(spot)),
      drop: (from, to, offset) => inTurn(() => this.#drop(from, to, offset)),
    });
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
    return this.#go(
      history,
      count > 1 ? `${done}: all ${count} moves${bySolve ? " of Solve" : ""}.` : `${done}.`,
    );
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

  /** Make the move that is on an arrow key. */
  steer(key) {
    return this.#make(this.position.gestures.filter((gesture) => gesture.key === key));
  }

  async #go(history, news, bySolve = false) {
    this.dispatchEvent(new CustomEvent("leave", { detail: bySolve }));
    this.#select(null);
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

  /** Make the move that these gestures mean, or ask which. */
  #make(gestures) {
    const choices = [...new Set(gestures.map(({ moves }) => moves[0]))];
    if (choices.length < 2) return choices.length && this.play(gestures[0].moves);
    this.#select(null, choices);
    say(`Which move: ${choices.join(" or ")}?`, "busy");
  }

  /** All the spots of the piece on this one. */
  #spotsOf(spot) {
    return this.board.piecesOn(spot)[0]?.spots ?? (spot ? [spot] : []);
  }

  #gesturesFrom(spot) {
    const spots = this.#spotsOf(spot);
    return this.position.gestures.filter(
      ({ source, refusal }) => !refusal && spots.includes(source),
    );
  }

  #refusal(from, to) {
    return this.position.gestures.find(({ source, target }) => source === from && target === to)
      ?.refusal;
  }

  #choose(spot) {
    const carried = this.#gesturesFrom(this.#selected).filter(({ target }) => target === spot);
    const meant = carried.length
      ? carried
      : this.position.gestures.filter(({ tap }) => tap === spot);
    if (meant.length) return this.#make(meant);
    const [{ piece }, refusal] = [this.board.spots.get(spot), this.#refusal(this.#selected, spot)];
    if (!piece || !this.position.gestures.length || this.#spotsOf(spot).includes(this.#selected)) {
      return this.letGo();
    }
    this.#select(spot);
    if (refusal) say(`${refusal} ${piece} is selected.`, "bad");
    else say(prospects(this.board.spots.get(spot), this.position.verb, this.#gesturesFrom(spot)));
  }

  #drop(from, to, offset) {
    const flicks =
      this.position.dragging === "flick" && Math.hypot(offset.x, offset.y) > SHORTEST_FLICK;
    if (from === to && !flicks) return this.#choose(from); // A click with an unsteady hand.
    const exact = this.position.gestures.filter(
      (g) => g.source === from && g.target === to && !g.refusal,
    );
    const meant = flicks && !exact.length ? this.#flicked(from, offset) : exact;
    if (meant.length) return this.#make(meant);
    this.#select(null);
    const [{ piece }, refusal] = [this.board.spots.get(from), this.#refusal(from, to)];
    if (refusal) return say(refusal, "bad");
    this.report(piece && to && to !== from ? `${piece} cannot ${this.position.verb} ${to}.` : "");
  }

  /** The gestures that go the way of a drag, and most nearly as far. A swipe does for a key. */
  #flicked(from, offset) {
    const { spots } = this.board;
    const way = (g) =>
      g.source ? between(spots.get(g.source), spots.get(g.target)) : ARROWS[g.key];
    const angle = ({ x, y }) =>
      Math.abs(Math.atan2(x * offset.y - y * offset.x, x * offset.x + y * offset.y));
    const gestures = [
      ...this.#gesturesFrom(from),
      ...this.position.gestures.filter(({ key }) => key),
    ];
    return least(
      gestures.filter((g) => angle(way(g)) < WIDEST_FLICK),
      (g) => distance(way(g), offset),
    );
  }

  letGo() {
    if (this.#selected || this.choices.length) this.report();
    this.#select(null);
  }

  #select(spot, choices = []) {
    [this.#selected, this.choices] = [spot, choices];
    this.#markTargets(spot);
    this.dispatchEvent(new Event("choices"));
  }

  #markTargets(spot) {
    this.board.mark("selected", this.#spotsOf(spot));
    this.board.mark(
      "target",
      this.#gesturesFrom(spot).map(({ target }) => target),
    );
  }
}
