// The player's hand: what it has picked up, and which move a click, a drag or a key means.
// solver/scenes/scene.py describes the gestures that it chooses among.

import { least } from "./dom.js";
import { ARROWS, between, distance, listen } from "./input.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const SHORTEST_FLICK = 0.35; // In squares.
const WIDEST_FLICK = 0.5; // In radians, to either side.

const angle = (a, b) => Math.abs(Math.atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));

/** Fires "change" when `choices` may have. */
export class Hand extends EventTarget {
  /** The moves that an ambiguous gesture could mean. */
  choices = [];
  #selected = null;

  constructor(game) {
    super();
    Object.assign(this, { game, board: game.board });
    listen(this.board, game.position.dragging === "trace", {
      choose: (spot) => inTurn(() => this.#choose(spot)),
      lift: (spot) => inTurn(() => this.#markTargets(spot)),
      drop: (from, to, offset) => inTurn(() => this.#drop(from, to, offset)),
    });
  }

  steer(arrow) {
    return this.#make(this.#gestures(({ key }) => key === arrow));
  }

  letGo() {
    if (this.#selected || this.choices.length) this.game.report();
    this.select(null);
  }

  select(spot, choices = []) {
    [this.#selected, this.choices] = [spot, choices];
    this.#markTargets(spot);
    this.dispatchEvent(new Event("change"));
  }

  #markTargets(spot) {
    this.board.mark("selected", this.#spotsOf(spot));
    this.board.mark("target", this.#targetsOf(spot));
  }

  /** Make the move that these gestures mean, or ask which. */
  #make(gestures) {
    const choices = [...new Set(gestures.map(({ moves }) => moves[0]))];
    if (choices.length < 2) return choices.length && this.game.play(gestures[0].moves);
    this.select(null, choices);
    say(`Which move: ${choices.join(" or ")}?`, "busy");
  }

  #gestures(fits) {
    return this.game.position.gestures.filter((gesture) => !gesture.refusal && fits(gesture));
  }

  /** All the spots of the piece on this one. */
  #spotsOf(spot) {
    return this.board.piecesOn(spot)[0]?.spots ?? (spot ? [spot] : []);
  }

  #gesturesFrom(spot) {
    const spots = this.#spotsOf(spot);
    return this.#gestures(({ source }) => spots.includes(source));
  }

  #targetsOf(spot) {
    return [...new Set(this.#gesturesFrom(spot).map(({ target }) => target))];
  }

  #refusal(from, to) {
    const { gestures } = this.game.position;
    return gestures.find(({ source, target }) => source === from && target === to)?.refusal;
  }

  #choose(spot) {
    const carried = this.#gesturesFrom(this.#selected).filter(({ target }) => target === spot);
    const meant = carried.length ? carried : this.#gestures(({ tap }) => tap === spot);
    if (meant.length) return this.#make(meant);
    const { gestures, verb } = this.game.position;
    const { piece, note } = this.board.spots.get(spot);
    const isHeld = this.#spotsOf(spot).includes(this.#selected);
    if (!piece || isHeld || !gestures.length) return this.letGo();
    const [refusal, targets] = [this.#refusal(this.#selected, spot), this.#targetsOf(spot)];
    this.select(spot);
    if (refusal) return say(`${refusal} ${piece} is selected.`, "bad");
    const reach = targets.length ? `can ${verb} ${targets.join(", ")}` : "has no move";
    say(`${piece}${note && ` (${note})`} ${reach}.`);
  }

  #drop(from, to, offset) {
    const { dragging, verb } = this.game.position;
    const isFlick = dragging === "flick" && Math.hypot(offset.x, offset.y) > SHORTEST_FLICK;
    if (from === to && !isFlick) return this.#choose(from); // A click with an unsteady hand.
    const exact = this.#gestures(({ source, target }) => source === from && target === to);
    const meant = isFlick && !exact.length ? this.#flicked(from, offset) : exact;
    if (meant.length) return this.#make(meant);
    this.select(null);
    const [{ piece }, refusal] = [this.board.spots.get(from), this.#refusal(from, to)];
    if (refusal) return say(refusal, "bad");
    this.game.report(piece && to && to !== from ? `${piece} cannot ${verb} ${to}.` : "");
  }

  /** The gestures that go the way of a drag, and most nearly as far. A swipe does for a key. */
  #flicked(from, offset) {
    const { spots } = this.board;
    const way = ({ source, target, key }) =>
      source ? between(spots.get(source), spots.get(target)) : ARROWS[key];
    const possible = [...this.#gesturesFrom(from), ...this.#gestures(({ key }) => key)];
    const aligned = possible.filter((gesture) => angle(way(gesture), offset) < WIDEST_FLICK);
    return least(aligned, (gesture) => distance(way(gesture), offset));
  }
}
