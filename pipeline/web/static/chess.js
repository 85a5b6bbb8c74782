// The game's page: which board is on the table. The address names it, so a reload finds it again.

import { get, upload } from "./api.js";
import { control } from "./controls.js";
import { byId, enable, isTyping } from "./dom.js";
import { Game } from "./game.js";
import { History } from "./history.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const deck = { size: Number(byId("game").dataset.size), first: Number(byId("game").dataset.first) };
const levels = [...document.querySelectorAll(".levels button")];
/** The card on the table, or null for a board from elsewhere. */
let cardNumber = null;

/** Open what a query names: `card=3`, or `board=chess RB1/2B/3` with an optional `name`. */
async function open(query) {
  const number = query.has("board") ? null : Number(query.get("card") ?? deck.first);
  const card =
    number === null
      ? { name: query.get("name") ?? "Your board", instance: query.get("board") }
      : await get(`/api/chess/cards/${number}`);
  const { instance, error } = card;
  const game = error ? null : await Game.open(byId("stage"), instance, History.load(instance));
  if (error) {
    byId("stage").replaceChildren();
    say(error, "bad");
  }
  control(game);
  drawDeck(number, card.name);
}

function drawDeck(number, name) {
  cardNumber = number;
  byId("name").textContent = name;
  document.title = `${name} · Solitaire Chess`;
  if (!byId("card")) return;
  byId("card").value = number ?? "";
  enable(byId("previous"), number > 1);
  enable(byId("next"), number < deck.size);
  const level = levels.findLast((button) => button.dataset.card <= number);
  for (const button of levels) button.ariaCurrent = button === level ? "true" : null;
}

async function visit(parameters) {
  const query = new URLSearchParams(parameters);
  await open(query);
  history.pushState(null, "", `?${query}`);
}

const visitCard = (card) => card >= 1 && card <= deck.size && visit({ card });

/** Open a file or some text as a new game. A bad board leaves the current game as it is. */
function load(content) {
  const named = content.name ? { name: content.name } : {};
  return inTurn(async () => {
    const { instance } = await upload(`/api/chess/read?${new URLSearchParams(named)}`, content);
    new History().save(instance);
    await visit({ board: instance, ...named });
    showOpener(false);
    document.querySelector('.square[tabindex="0"]').focus();
  });
}

function showOpener(shown) {
  byId("opener").hidden = !shown;
  byId("open").ariaExpanded = shown;
  if (shown) byId("text").focus();
}

function listenToDeck() {
  byId("previous").onclick = () => inTurn(() => visitCard(cardNumber - 1));
  byId("next").onclick = () => inTurn(() => visitCard(cardNumber + 1));
  byId("card").onchange = ({ target }) => {
    const card = Math.min(Math.max(Math.round(target.value), 1), deck.size);
    inTurn(() => visitCard(card));
  };
  for (const level of levels) level.onclick = () => inTurn(() => visitCard(level.dataset.card));
}

function listenForBoards() {
  byId("open").onclick = () => showOpener(byId("opener").hidden);
  byId("opener").onsubmit = (event) => {
    event.preventDefault();
    load(byId("text").value);
  };
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await load(target.files[0]);
    target.value = ""; // So that the same file can be chosen again once it is mended.
  };
  addEventListener("paste", (event) => {
    const content = event.clipboardData.files[0] ?? event.clipboardData.getData("text");
    if (content && !isTyping(event)) load(content);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    load(event.dataTransfer.files[0]);
  });
}

const openAddress = () => inTurn(() => open(new URLSearchParams(location.search)));

if (byId("card")) listenToDeck();
listenForBoards();
addEventListener("popstate", openAddress);
control(null);
openAddress();
