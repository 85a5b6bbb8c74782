// The game's page: which board is on the table. The address names it, so a reload finds it again.

import { get, inDeck } from "./api.js";
import { control } from "./controls.js";
import { byId, enable, html, onPress } from "./dom.js";
import { Game } from "./game.js";
import { listenForBoards } from "./opener.js";
import { Save } from "./save.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const { deck } = byId("game").dataset;
const size = Number(byId("game").dataset.size);
const levels = [...document.querySelectorAll(".levels button")];
/** The card that was last on the table. A board from elsewhere does not change it. */
let place = Number(byId("game").dataset.place);
/** The saved game of the board on the table, or null for a bad board. */
let save = null;

const isCard = (text) => /^[0-9]+$/.test(text) && text >= 1 && text <= size;

/** Open what the address names: `card=3`, or `board=chess RB1/2B/3` with an optional `name`. */
async function openAddress() {
  const query = new URLSearchParams(location.search);
  if (query.has("board")) return openBoard(query);
  const asked = query.get("card") ?? place;
  await openCard(isCard(asked) ? Number(asked) : place);
  history.replaceState(null, "", `?card=${place}`);
  if (isCard(asked)) return;
  say(`There is no card “${asked}”. The cards are 1 to ${size}, and this is ${place}.`, "bad");
}

async function openCard(number) {
  const card = await get(inDeck(`cards/${number}`));
  place = number;
  await lay(card, true);
}

function openBoard(query) {
  return lay({ name: query.get("name") ?? "Your board", instance: query.get("board") }, false);
}

async function lay({ name, instance, error }, onCard) {
  save = error ? null : new Save(instance);
  try {
    if (error) throw new Error(error);
    await save.load();
    if (onCard) await save.keepPlace(place);
    control(await Game.open(byId("stage"), save));
    save.addEventListener("change", drawStanding);
  } catch ({ message }) {
    control(null);
    byId("stage").replaceChildren(html("p", { class: "trouble" }, message));
    say(message, "bad");
  }
  document.body.classList.toggle("guest", !onCard && !instance.startsWith(`${deck} `));
  drawDeck(name, onCard);
  drawStanding();
}

function drawDeck(name, onCard) {
  byId("name").textContent = byId("name").title = name;
  document.title = `${name} · ${byId("title").textContent}`;
  byId("back").hidden = onCard;
  byId("back").textContent = `Back to ${document.body.matches(".guest") ? deck : "card " + place}`;
  if (!byId("card")) return;
  byId("card").value = place;
  byId("card").parentElement.hidden = !onCard;
  enable(byId("previous"), place > 1);
  enable(byId("next"), place < size);
  const level = onCard && levels.findLast((button) => button.dataset.card <= place);
  for (const button of levels) button.ariaCurrent = button === level ? "true" : null;
}

function drawStanding() {
  const { state = "new", label, score } = save?.standing ?? {};
  const trouble = document.querySelector(".board") && save.trouble;
  byId("state").hidden = state === "new" && !trouble;
  byId("state").dataset.state = trouble ? "hopeless" : state;
  byId("state").textContent = trouble ? "Not saved" : label;
  byId("trouble").textContent = trouble;
  enable(byId("reset"), state !== "new");
  if (score) byId("score").textContent = score;
}

async function visit(parameters) {
  const query = new URLSearchParams(parameters);
  await (query.has("board") ? openBoard(query) : openCard(Number(query.get("card"))));
  history.pushState(null, "", `?${query}`);
}

const visitCard = (card) => isCard(card) && visit({ card });

function listenToDeck() {
  byId("previous").onclick = () => inTurn(() => visitCard(place - 1));
  byId("next").onclick = () => inTurn(() => visitCard(place + 1));
  byId("card").onchange = ({ target }) => {
    const card = Math.min(Math.max(Math.round(target.value), 1), size);
    inTurn(() => visitCard(card));
  };
  for (const level of levels) level.onclick = () => inTurn(() => visitCard(level.dataset.card));
}

async function resetBoard() {
  if (!confirm("Forget this board's game, its hints and any win?")) return;
  control(null); // Or Solve would play on, and save it again.
  await save.reset().finally(openAddress);
}

if (byId("card")) listenToDeck();
byId("back").onclick = () => inTurn(() => visitCard(place));
onPress(byId("reset"), () => inTurn(resetBoard));
listenForBoards(visit);
document.querySelector(".bar [aria-current]").scrollIntoView({ block: "nearest" });
addEventListener("popstate", () => inTurn(openAddress));
addEventListener("pageshow", ({ persisted }) => persisted && inTurn(openAddress));
addEventListener("focus", () => inTurn(async () => (await save?.wasReset()) && openAddress()));
control(null);
inTurn(openAddress);
