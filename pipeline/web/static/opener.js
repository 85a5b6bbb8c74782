// Boards from outside the deck: typed, pasted, chosen or dropped.

import { inDeck, upload } from "./api.js";
import { byId, isTyping } from "./dom.js";
import { inTurn } from "./turns.js";

/** Calls `visit` with the query of each good board. A bad one leaves the game as it is. */
export function listenForBoards(visit) {
  const load = (content) => inTurn(() => open(content, visit));
  byId("open").onclick = () => showOpener();
  byId("close").onclick = () => byId("opener").close();
  byId("text").oninput = () => showOpener();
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
    if (!content || isTyping(event)) return;
    event.preventDefault(); // Or it would land in the box as well, once that has the focus.
    load(content);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    load(event.dataTransfer.files[0]);
  });
}

async function open(content, visit) {
  const named = content.name ? { name: content.name } : {};
  let instance;
  try {
    ({ instance } = await upload(inDeck(`read?${new URLSearchParams(named)}`), content));
  } catch (error) {
    byId("text").value = content.name ? "" : content;
    return showOpener(error.message);
  }
  await visit({ board: instance, ...named });
  byId("opener").close();
  scrollTo(0, 0);
  document.querySelector('.square[tabindex="0"]')?.focus();
}

function showOpener(error = "") {
  byId("text-error").textContent = error;
  if (!byId("opener").open) byId("opener").showModal();
}
