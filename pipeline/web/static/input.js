// Turns mouse, touch and keys on a board into the player's intents:
//
//   choose(spot)             a click, a tap, Enter or Space; if it `traces`, each spot that a drag passes
//   lift(spot)               a drag has begun
//   drop(from, to, offset)   it has ended; `to` is missing off the board. May return a promise.

import { least } from "./dom.js";

const DRAG_PIXELS = 5;
const CLICK_AFTER_RELEASE_MS = 400;

export const ARROWS = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};
const TO_THE_EDGE = {
  Home: "ArrowLeft",
  End: "ArrowRight",
  PageUp: "ArrowUp",
  PageDown: "ArrowDown",
};

export const between = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });
export const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

export function listen(board, traces, intents) {
  listenToPointer(board, traces, intents);
  listenToKeys(board, intents);
}

function listenToPointer(board, traces, intents) {
  const { grid } = board;
  let press = null;
  let releasedAt = -Infinity;

  /** Where the pointer is in the picture, and on which spot. */
  function locate({ clientX, clientY }) {
    const { left, top, width } = grid.getBoundingClientRect();
    const scale = board.view[2] / width;
    const at = {
      x: board.view[0] + (clientX - left) * scale,
      y: board.view[1] + (clientY - top) * scale,
    };
    const isUnder = ({ x, y, box }) =>
      Math.abs(at.x - x) <= box[2] / 2 && Math.abs(at.y - y) <= box[3] / 2;
    const spots = [...board.spots.values()].filter((spot) => traces || isUnder(spot));
    return { ...at, scale, spot: least(spots, (spot) => distance(spot, at))[0]?.name };
  }

  async function release(at) {
    const from = press;
    press = null;
    board.mark("hovered", []);
    if (!from.isDrag) return at && !traces && intents.choose(from.spot);
    await intents.drop(from.spot, at?.spot, between(from, at ?? from));
    board.carry(from.spot, null); // A piece that made its move is drawn already.
  }

  grid.addEventListener("pointerdown", (event) => {
    if (press) return release(null); // A second finger calls the drag off.
    const at = locate(event);
    if (!at.spot || event.button !== 0) return;
    press = at;
    if (event.isTrusted) event.target.setPointerCapture(event.pointerId);
    if (traces) intents.choose(at.spot);
  });
  grid.addEventListener("pointermove", (event) => {
    if (!press) return;
    const at = locate(event);
    if (traces) return at.spot !== press.spot && intents.choose((press = at).spot);
    if (!press.isDrag && distance(press, at) <= DRAG_PIXELS * at.scale) return;
    if (!press.isDrag) intents.lift(press.spot);
    press.isDrag = true;
    board.carry(press.spot, between(press, at));
    board.mark("hovered", [at.spot]);
  });
  grid.addEventListener("pointerup", (event) => {
    releasedAt = event.timeStamp;
    if (press) release(locate(event));
  });
  grid.addEventListener("pointercancel", () => press && release(null));
  grid.addEventListener("contextmenu", (event) => {
    if (!press) return;
    if (press.isDrag || event.pointerType === "touch") event.preventDefault();
    if (event.pointerType !== "touch") release(null);
  });
  // Screen readers and voice control can click with no pointer.
  grid.addEventListener("click", ({ target, timeStamp }) => {
    const { square } = target.dataset;
    if (square && timeStamp - releasedAt > CLICK_AFTER_RELEASE_MS) intents.choose(square);
    releasedAt = -Infinity;
  });
}

function listenToKeys({ grid, spots, frame }, intents) {
  grid.addEventListener("focusin", ({ target }) => {
    for (const { cell } of spots.values()) cell.tabIndex = cell === target ? 0 : -1;
  });
  grid.addEventListener("keydown", (event) => {
    const { key, shiftKey, target } = event;
    const from = spots.get(target.dataset.square);
    const way = ARROWS[TO_THE_EDGE[key] ?? key];
    const isMove = ARROWS[key] && !shiftKey && frame.classList.contains("steered");
    if (event.altKey || event.ctrlKey || event.metaKey || isMove) return;
    if (way) neighbour(spots.values(), from, way, key in TO_THE_EDGE)?.cell.focus();
    else if (key === "Enter" || key === " ") intents.choose(from.name);
    else return;
    event.preventDefault();
  });
}

/** The next spot that way, or the last one in line. */
function neighbour(spots, from, way, isLast) {
  const along = ({ x, y }) => (x - from.x) * way.x + (y - from.y) * way.y;
  const aside = ({ x, y }) => Math.abs((x - from.x) * way.y + (y - from.y) * way.x);
  const cost = (spot) =>
    isLast ? 1000 * aside(spot) - along(spot) : 2 * aside(spot) + along(spot);
  return least(
    [...spots].filter((spot) => along(spot) > 0),
    cost,
  )[0];
}
