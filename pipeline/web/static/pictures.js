// Draws each still picture that the page carries: a card, or a position of an exploration.

import { Board } from "./board.js";

for (const stage of document.querySelectorAll("[data-picture]")) {
  new Board(stage).draw(JSON.parse(stage.dataset.picture));
}
