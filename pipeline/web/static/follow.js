// Keeps the table of results in step with a batch that is running.

import { ask } from "./api.js";
import { byId, counted } from "./dom.js";

const NOT_MODIFIED = 304;
const LEAST_WAIT_MS = 1000;
// On a huge store, a slow query is asked for less often, and leaves the machine to the batch.
const WAIT_FOR_EACH_MS_SPENT = 4;

const results = byId("results");
let version = results.dataset.version;

/** New rows mostly belong on another page, so say that they came. */
function announceArrivals() {
  const notice = byId("arrivals");
  if (!notice) return;
  const arrived = Number(results.querySelector(".paging").dataset.arrived);
  notice.hidden = !arrived;
  notice.firstChild.textContent = `${counted(arrived, "new result")} since this page opened.`;
}

/** Put in the new table, scrolled as the old one was and with the same link in focus. */
function replace(markup) {
  const focused = results.contains(document.activeElement) && document.activeElement.href;
  const scrolled = results.querySelector(".scroll")?.scrollLeft;
  const fresh = document.createElement("div");
  fresh.innerHTML = markup; // The server's own template, with every value escaped.
  if (fresh.innerHTML.trim() === results.innerHTML.trim()) return;
  results.replaceChildren(...fresh.childNodes);
  results.querySelector(".scroll")?.scrollTo(scrolled, 0);
  [...results.querySelectorAll("a")]
    .findLast((link) => link.href === focused)
    ?.focus({ preventScroll: true });
}

/** Gives the reason if the table is left behind. */
async function refresh() {
  if (document.hidden) return "";
  const options = { cache: "no-store", headers: { "If-None-Match": version } };
  const response = await ask(results.dataset.address, options);
  if (response.status === NOT_MODIFIED) return "";
  const markup = await response.text();
  const selection = getSelection();
  if (!selection.isCollapsed && selection.containsNode(results, true)) {
    return "The table is paused while its text is selected.";
  }
  replace(markup);
  announceArrivals();
  version = response.headers.get("ETag");
  return "";
}

async function follow() {
  const started = performance.now();
  const trouble = await refresh().catch((error) => error.message);
  if (byId("status").textContent !== trouble) byId("status").textContent = trouble;
  const spent = performance.now() - started;
  setTimeout(follow, Math.max(LEAST_WAIT_MS, spent * WAIT_FOR_EACH_MS_SPENT));
}

follow();
