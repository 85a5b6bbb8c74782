// Turns mouse, touch and keys on a board into the player's intents:
//
//   choose(square)   a click, a tap, Enter or Space
//   lift(square)     a drag has begun
//   drop(from, to)   it has ended; `to` is null off the board. May return a promise.
//   cancel()         Escape

import { animate } from "./dom.js";

const DRAG_PIXELS = 5;
const SLIDE_BACK_MS = 200;
const CLICK_AFTER_RELEASE_MS = 400;

const squareOf = (event) => event.target.closest(".square")?.dataset.square;

export function listen(board, intents) {
  listenToPointer(board, intents);
  listenToKeys(board, intents);
}

function listenToPointer(board, intents) {
  const { grid } = board;
  let press = null;
  let releasedAt = -Infinity;

  function squareUnder({ clientX, clientY }) {
    const { left, top, width, height } = grid.getBoundingClientRect();
    const row = Math.floor(((clientY - top) / height) * board.rows);
    return board.squareAt(row, Math.floor(((clientX - left) / width) * board.columns));
  }

  function drag(event) {
    const { left, top, width, height } = board.cell(press.square).getBoundingClientRect();
    const [right, down] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    press.piece.style.translate = `${right}px ${down}px`;
    board.mark("hovered", [squareUnder(event)]);
  }

  async function release(to) {
    const { square, piece } = press;
    press = null;
    board.mark("hovered", []);
    if (!piece) return to === square && intents.choose(square);
    await intents.drop(square, to);
    // A piece that made its capture has left the page. Any other goes home.
    const translate = [piece.style.translate, "0 0"];
    piece.style.translate = "";
    piece.classList.remove("dragged");
    animate(piece, { translate, zIndex: [3, 3] }, SLIDE_BACK_MS);
  }

  grid.addEventListener("pointerdown", (event) => {
    const square = squareOf(event);
    if (press) return release(null); // A second finger calls the drag off.
    if (!square || event.button !== 0) return;
    press = { square, x: event.clientX, y: event.clientY, piece: null };
    if (event.isTrusted) board.cell(square).setPointerCapture(event.pointerId);
  });
  grid.addEventListener("pointermove", (event) => {
    if (!press) return;
    const moved = Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    if (!press.piece && moved && (press.piece = board.piece(press.square))) {
      for (const animation of press.piece.getAnimations()) animation.finish();
      press.piece.classList.add("dragged");
      intents.lift(press.square);
    }
    if (press.piece) drag(event);
  });
  grid.addEventListener("pointerup", (event) => {
    releasedAt = event.timeStamp;
    if (press) release(press.piece ? squareUnder(event) : press.square);
  });
  grid.addEventListener("pointercancel", () => press && release(null));
  grid.addEventListener("contextmenu", (event) => {
    if (!press) return;
    if (press.piece || event.pointerType === "touch") event.preventDefault();
    if (event.pointerType !== "touch") release(null);
  });
  // Screen readers and voice control can click with no pointer.
  grid.addEventListener("click", (event) => {
    const square = squareOf(event);
    if (square && event.timeStamp - releasedAt > CLICK_AFTER_RELEASE_MS) intents.choose(square);
    releasedAt = -Infinity;
  });
}

function listenToKeys(board, intents) {
  const { grid, rows, columns } = board;
  // The board is one stop for Tab, at the square that last had the focus.
  for (const cell of grid.querySelectorAll(".square")) cell.tabIndex = -1;
  let stop = board.cell(board.squareAt(0, 0));
  stop.tabIndex = 0;
  grid.addEventListener("focusin", ({ target }) => {
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });

  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const square = squareOf(event);
    const { row, column } = board.placeOf(square);
    const focus = (row, column) => board.cell(board.squareAt(row, column))?.focus();
    const action = {
      ArrowUp: () => focus(row - 1, column),
      ArrowDown: () => focus(row + 1, column),
      ArrowLeft: () => focus(row, column - 1),
      ArrowRight: () => focus(row, column + 1),
      Home: () => focus(row, 0),
      End: () => focus(row, columns - 1),
      PageUp: () => focus(0, column),
      PageDown: () => focus(rows - 1, column),
      Enter: () => intents.choose(square),
      " ": () => intents.choose(square),
      Escape: () => intents.cancel(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
