// The one place where the game speaks.

import { byId } from "./dom.js";

/** The tone is "plain", "busy", "hint", "won" or "bad". An offer is a button's label and action. */
export function say(message, tone = "plain", offer = null) {
  byId("status").textContent = message;
  byId("message").dataset.tone = tone;
  const button = byId("offer");
  if (!offer && document.activeElement === button) {
    document.querySelector('.square[tabindex="0"]')?.focus();
  }
  button.hidden = !offer;
  button.textContent = offer?.label ?? "";
  button.onclick = offer?.action ?? null;
}
