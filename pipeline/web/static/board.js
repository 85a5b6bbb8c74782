// Draws a board. It knows squares and pieces, and no rules.

import { animate, counted, html, svg } from "./dom.js";

const SLIDE_MS = 190;
const letter = (column) => String.fromCharCode("a".charCodeAt(0) + column);
const range = (length) => Array.from({ length }, (_, index) => index);

export class Board {
  #cells = new Map();
  #pieces = {};
  #arrows;

  constructor(stage, { rows, columns }) {
    this.rows = rows;
    this.columns = columns;
    this.grid = html(
      "div",
      { class: "squares", role: "grid", "aria-label": `Board, ${rows} by ${columns}` },
      ...range(rows).map((row) => this.#row(row)),
    );
    this.#arrows = svg("svg", { class: "arrows", viewBox: `0 0 ${columns} ${rows}` });
    const ranks = html("div", { class: "ranks" }, ...range(rows).map((row) => label(rows - row)));
    const files = html("div", { class: "files" }, ...range(columns).map(letter).map(label));
    for (const part of [ranks, files, this.#arrows]) part.setAttribute("aria-hidden", true);
    const frame = html("div", { class: "board" }, ranks, this.grid, this.#arrows, files);
    frame.style.setProperty("--rows", rows);
    frame.style.setProperty("--columns", columns);
    stage.replaceChildren(frame);
  }

  #row(row) {
    const cells = range(this.columns).map((column) => {
      const square = this.squareAt(row, column);
      const shade = (this.rows - row + column) % 2 ? "dark" : "light";
      const cell = html("div", { class: `square ${shade}`, role: "gridcell" });
      cell.dataset.square = square;
      cell.setAttribute("aria-label", `${square}, empty`);
      this.#cells.set(square, cell);
      return cell;
    });
    return html("div", { role: "row" }, ...cells);
  }

  /** The square's name, or null off the board. */
  squareAt(row, column) {
    const inside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
    return inside ? `${letter(column)}${this.rows - row}` : null;
  }

  placeOf(square) {
    return { row: this.rows - square.slice(1), column: square.charCodeAt(0) - "a".charCodeAt(0) };
  }

  cell(square) {
    return this.#cells.get(square);
  }

  piece(square) {
    return this.cell(square).querySelector(".piece:not(.taken)");
  }

  /** Show these pieces. With a `slide`, the piece now on its `to` arrives from its `from`. */
  draw(pieces, slide) {
    const before = this.#pieces;
    this.#pieces = pieces;
    for (const square of Object.keys({ ...before, ...pieces })) this.#put(square, pieces[square]);
    if (slide) this.#slide(slide, before[slide.to]);
  }

  #put(square, piece) {
    const cell = this.cell(square);
    cell.setAttribute("aria-label", `${square}, ${piece?.name ?? "empty"}`);
    cell.classList.toggle("occupied", Boolean(piece));
    this.#describe(square);
    if (!piece) return this.piece(square)?.remove();
    // The element stays where it can, so that a slide or a drag under way is not cut short.
    const node = this.piece(square) ?? cell.appendChild(html("div", { class: "piece" }));
    node.dataset.piece = piece.name;
    node.classList.toggle("spent", piece.left === 0);
    node.replaceChildren(...(piece.left === null ? [] : [html("b", {}, piece.left)]));
  }

  #describe(square) {
    const cell = this.cell(square);
    const left = this.#pieces[square]?.left ?? null;
    const notes = [];
    if (left !== null) notes.push(`${counted(left, "capture")} left`);
    if (cell.classList.contains("target")) notes.push("can be captured");
    cell.ariaDescription = notes.join(", ") || null;
  }

  #slide({ from, to }, taken) {
    const [start, end] = [this.placeOf(from), this.placeOf(to)];
    const offset = `${(start.column - end.column) * 100}% ${(start.row - end.row) * 100}%`;
    animate(this.piece(to), { translate: [offset, "0 0"], zIndex: [3, 3] }, SLIDE_MS);
    if (!taken) return;
    const ghost = html("div", { class: "piece taken", "data-piece": taken.name });
    this.cell(to).prepend(ghost);
    animate(ghost, { opacity: [1, 0] }, SLIDE_MS, "ease-in").onfinish = () => ghost.remove();
  }

  /** Give a class to these squares and to no others. */
  mark(name, squares) {
    const marked = new Set(squares);
    for (const [square, cell] of this.#cells) {
      if (cell.classList.contains(name) === marked.has(square)) continue;
      cell.classList.toggle(name);
      if (name === "selected") cell.ariaSelected = marked.has(square) ? "true" : null;
      this.#describe(square);
    }
  }

  tint(move) {
    this.mark("last", move ? [move.from, move.to] : []);
  }

  /** Draw an arrow along the move, or none. */
  point(move) {
    this.#arrows.replaceChildren();
    if (!move) return;
    const [start, end] = [this.placeOf(move.from), this.placeOf(move.to)];
    const [right, down] = [end.column - start.column, end.row - start.row];
    const tip = Math.hypot(right, down) - 0.12;
    const neck = tip - 0.34;
    const degrees = (Math.atan2(down, right) * 180) / Math.PI;
    const arrow = svg("path", {
      class: "arrow",
      d: `M.28-.065H${neck}V-.2L${tip} 0L${neck} .2V.065H.28a.065 .065 0 0 1 0-.13z`,
      transform: `translate(${start.column + 0.5} ${start.row + 0.5}) rotate(${degrees})`,
    });
    this.#arrows.append(arrow);
  }
}

const label = (text) => html("span", {}, text);
