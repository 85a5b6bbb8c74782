// The buttons of a deck's overview and of its printed form.

import { inDeck, post } from "./api.js";
import { byId } from "./dom.js";
import { inTab } from "./save.js";

async function reset() {
  if (!confirm("Forget every win and every game in this deck?")) return;
  try {
    await post(inDeck("progress/reset-deck"), {});
    inTab((storage) => storage.clear());
    location.reload();
  } catch (error) {
    byId("trouble").textContent = error.message;
  }
}

byId("print")?.addEventListener("click", () => print());
if (byId("reset")) {
  byId("reset").onclick = reset;
  // Back brings the page as it was before the game.
  addEventListener("pageshow", ({ persisted }) => {
    const [{ type }] = performance.getEntriesByType("navigation");
    if (persisted || type === "back_forward") location.reload();
  });
}
