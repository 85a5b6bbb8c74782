// Draws a scene's pictures, which solver/scenes/pictures.py describes. It knows no puzzle.
//
// From the bottom up: the ground, the spots that the player points at, the pieces, a hint's arrow.

import { animate, html, svg } from "./dom.js";

const GLIDE_MS = 220;

const build = (shape) =>
  Array.isArray(shape) ? svg(shape[0], shape[1], ...shape.slice(2).map(build)) : shape;

export class Board {
  /** By name, each spot of the picture, with its `cell` in the page and its middle `x` and `y`. */
  spots = new Map();
  grid = html("div", { class: "squares", role: "grid", "aria-label": "Board" });
  #layers = ["ground", "pieces", "arrows"].map((css) =>
    svg("svg", { class: css, "aria-hidden": true }),
  );
  frame = html("div", { class: "board" }, this.#layers[0], this.grid, ...this.#layers.slice(1));
  #text = html("pre", { class: "text-form" });
  #caption = html("p", { class: "caption" });
  #layout = null;
  #pieces = [];

  constructor(stage) {
    stage.replaceChildren(this.frame, this.#text, this.#caption);
  }

  /** Show a picture. `gesture` led to it from the one before, or with `back`, from it to that. */
  draw({ view, ground, spots, pieces, caption, text }, gesture = null, back = false) {
    this.frame.hidden = text !== null;
    this.#text.textContent = text;
    this.#caption.textContent = caption;
    const layout = JSON.stringify([view, spots.flat().map(({ name, box }) => [name, box])]);
    if (layout !== this.#layout) this.#lay(view, spots); // Or the focus would be lost.
    this.#layout = layout;
    for (const spot of spots.flat()) this.#describe(Object.assign(this.spots.get(spot.name), spot));
    this.#layers[0].replaceChildren(...ground.map(build));
    const swapped = { ...gesture, source: gesture?.target, target: gesture?.source };
    this.#move(pieces, gesture && back ? swapped : gesture);
  }

  #lay(view, rows) {
    const [left, top, width, height] = (this.view = view);
    this.frame.style.cssText = `--across: ${width}; --down: ${height}`;
    for (const layer of this.#layers) layer.setAttribute("viewBox", view.join(" "));
    this.spots.clear();
    const cellOf = ({ name, box: [x, y, w, h] }) => {
      const style = `--x: ${x - left}; --y: ${y - top}; --w: ${w}; --h: ${h}`;
      const cell = html("div", { class: "square", role: "gridcell", "data-square": name, style });
      this.spots.set(name, { cell, x: x + w / 2, y: y + h / 2 });
      return cell;
    };
    this.grid.replaceChildren(
      ...rows.map((row) => html("div", { role: "row" }, ...row.map(cellOf))),
    );
    this.grid.hidden = !rows.length;
  }

  #describe({ cell, name, holds, piece, note }) {
    cell.setAttribute("aria-label", `${name}, ${holds}`);
    cell.classList.toggle("occupied", Boolean(piece));
    const notes = [note, cell.classList.contains("target") && "a target"];
    cell.ariaDescription = notes.filter(Boolean).join(", ") || null;
  }

  /** Each piece glides from the likeliest of its kind. Those left over fade away. */
  #move(pieces, gesture) {
    const [old, origins] = [new Set(this.#pieces), new Map()];
    const isTap = !gesture || (gesture.tap && !gesture.source);
    for (const fits of [
      (was, piece) => was.spots.includes(gesture?.source) && piece.spots.includes(gesture.target),
      (was, piece) => was.transform === piece.transform,
      (was) => !isTap || !was.spots.length,
    ]) {
      for (const piece of pieces.filter((each) => !origins.has(each))) {
        const was = [...old].find((each) => each.kind === piece.kind && fits(each, piece));
        if (old.delete(was)) origins.set(piece, was.node.style.transform);
      }
    }
    this.#pieces = pieces.map((piece) => ({ ...piece, node: nodeOf(piece) }));
    this.#layers[1].replaceChildren(...[...old, ...this.#pieces].map(({ node }) => node));
    for (const { node } of old)
      animate(node, { opacity: 0 }, GLIDE_MS).onfinish = () => node.remove();
    this.#layers[1].append(...this.piecesOn(gesture?.target).map(({ node }) => node));
    this.#pieces.forEach(({ node }, index) => glide(node, origins.get(pieces[index])));
  }

  piecesOn(name) {
    return this.#pieces.filter(({ spots }) => spots.includes(name));
  }

  /** Hold what is on a spot this many squares from its place, or with no offset, put it back. */
  carry(name, offset) {
    for (const { node, transform } of this.piecesOn(name)) {
      const held = node.style.transform;
      node.style.transform = (offset ? `translate(${offset.x}px, ${offset.y}px) ` : "") + transform;
      if (offset) this.#layers[1].append(node);
      else glide(node, held);
    }
  }

  /** Give a class to these spots and to no others. */
  mark(css, names) {
    for (const [name, spot] of this.spots) {
      const marked = spot.cell.classList.toggle(css, names.includes(name));
      if (css === "selected") spot.cell.ariaSelected = marked ? "true" : null;
      if (css === "target") this.#describe(spot);
    }
  }

  tint(gesture) {
    this.mark("last", gesture ? [gesture.source, gesture.target, gesture.tap] : []);
  }

  /** Show how a gesture is made, or show none. */
  point(gesture) {
    const [start, end] = [gesture?.source, gesture?.target].map((name) => this.spots.get(name));
    this.mark("hinted", start ? [] : [gesture?.tap]);
    this.#layers[2].replaceChildren(...(start ? [arrow(start, end)] : []));
  }
}

function nodeOf({ transform, colour, shapes }) {
  const node = svg("g", { class: "piece" }, ...shapes.map(build));
  Object.assign(node.style, { transform, color: colour });
  return node;
}

/** By way of matrices, which take a hand the short way round. */
function glide(node, from) {
  if (!from || from === node.style.transform) return;
  const transform = [from, node.style.transform].map((each) => String(new DOMMatrix(each)));
  animate(node, { transform }, GLIDE_MS);
}

function arrow(start, end) {
  const [right, down] = [end.x - start.x, end.y - start.y];
  const tip = Math.hypot(right, down) - 0.12;
  const neck = tip - 0.34;
  return svg("path", {
    class: "arrow",
    d: `M.28-.065H${neck}V-.2L${tip} 0L${neck} .2V.065H.28a.065 .065 0 0 1 0-.13z`,
    transform: `translate(${start.x} ${start.y}) rotate(${(Math.atan2(down, right) * 180) / Math.PI})`,
  });
}
