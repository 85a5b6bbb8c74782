// The buttons, shortcuts and lists of moves around the board.

import { Coach } from "./coach.js";
import { byId, enable, html, isTyping, reveal } from "./dom.js";
import { ARROWS } from "./input.js";
import { inTurn } from "./turns.js";

let game = null;
let coach = null;

const ACTIONS = {
  hint: () => coach.hint(),
  solve: () => (coach.busy ? coach.stop() : coach.solve()),
  undo: () => game.undo(),
  redo: () => game.redo(),
  restart: () => game.restart(),
};
const LETTERS = { h: "hint", u: "undo", r: "redo" };

// Each action checks for itself whether it applies, since that can change while it waits its turn.
const act = (action) => inTurn(() => game && action());

/** Put the controls in charge of this game, or of none. */
export function control(next) {
  coach?.close();
  game = next;
  coach = game && new Coach(game);
  game?.addEventListener("change", drawButtons);
  game?.addEventListener("change", drawMoves);
  coach?.addEventListener("change", drawButtons);
  game?.addEventListener("change", drawLegal);
  game?.hand.addEventListener("change", () => drawChoices());
  coach?.addEventListener("hint", ({ detail: move }) => drawChoices(move));
  for (const id of ["title", "rules", "controls"]) byId(id).textContent = game?.position[id] ?? "";
  drawLegal();
  drawButtons();
  drawMoves();
}

function drawButtons() {
  const playing = game && !game.position.won;
  enable(byId("hint"), playing);
  enable(byId("solve"), playing);
  enable(byId("undo"), game?.history.canUndo);
  enable(byId("redo"), game?.history.canRedo);
  enable(byId("restart"), game?.history.played.length);
  byId("solve").textContent = coach?.busy ? "Stop" : "Solve";
  byId("solve").dataset.icon = coach?.busy ? "stop" : "play";
  byId("next")?.classList.toggle("primary", Boolean(game?.position.won));
}

function drawLegal() {
  const [tray, focused] = [byId("legal"), document.activeElement];
  const hadFocus = tray.contains(focused);
  const buttons = (game?.position.hasButtons ? game.position.legal : []).map((move) => {
    const button = html("button", { type: "button" }, move);
    button.onclick = () => inTurn(() => game?.position.legal.includes(move) && game.play([move]));
    return button;
  });
  tray.hidden = !game?.position.hasButtons;
  tray.replaceChildren(...buttons);
  if (!hadFocus) return;
  const same = buttons.find((button) => button.textContent === focused.textContent);
  (same ?? buttons[0] ?? byId("undo")).focus({ preventScroll: true });
}

/** Bring out the hinted move, or those that a gesture could mean. */
function drawChoices(hinted) {
  const chosen = hinted ? [hinted] : game.hand.choices;
  const buttons = [...byId("legal").children];
  for (const each of buttons) each.classList.toggle("primary", chosen.includes(each.textContent));
  const first = byId("legal").querySelector(".primary");
  if (first) reveal(byId("legal"), first);
  if (!hinted) first?.focus({ preventScroll: true });
}

function drawMoves() {
  const list = byId("moves");
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  const played = game?.history.played.length;
  const buttons = (game?.history.line ?? []).map((move, index) => {
    const button = html("button", { type: "button" }, move.name);
    if (game.position.hasButtons) button.role = "link"; // A button of that name makes the move.
    button.classList.toggle("undone", index >= played);
    if (index + 1 === played) button.ariaCurrent = "step";
    button.onclick = () => inTurn(() => button.isConnected && game.goTo(index + 1));
    return button;
  });
  list.replaceChildren(...buttons.map((button) => html("li", {}, button)));
  buttons[focused]?.focus();
  byId("count").textContent = played ? `: ${played}` : "";
  reveal(list, list.children[played - 1]);
}

function shortcut(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey)
    return ACTIONS[{ z: event.shiftKey ? "redo" : "undo", y: "redo" }[key]];
  const isMove = ARROWS[event.key] && !event.shiftKey && game?.board.frame.matches(".steered");
  if (isMove) return () => game.hand.steer(event.key);
  return key === "escape" ? () => game.hand.letGo() : ACTIONS[LETTERS[key]];
}

// The second half of a double tap lands on whatever the first uncovered. It must not ask for help.
const isStray = (name, { detail }) =>
  detail > 1 && ["hint", "solve"].includes(name) && !coach?.busy;

for (const name of Object.keys(ACTIONS)) {
  byId(name).addEventListener("click", (event) => isStray(name, event) || act(ACTIONS[name]));
}
addEventListener("keydown", (event) => {
  const action = !event.altKey && !isTyping(event) && !byId("opener").open && shortcut(event);
  if (!action) return;
  event.preventDefault();
  act(action);
});
