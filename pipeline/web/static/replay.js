// Steps or plays through a solution. It holds one page of steps, however long the solution is.

import { get } from "./api.js";
import { Board } from "./board.js";
import { byId, enable, html, isTyping, number, onPress, reveal } from "./dom.js";

const { address, length, pageSize } = JSON.parse(byId("replay").dataset.replay);
const board = new Board(byId("stage"));

let page = { start: null, steps: [] };
let shown = null;
let wanted = 0;
let fetching = false;
let timer = null;

/** Show a step. While its page is on the way, only the latest request counts. */
async function seek(step) {
  wanted = Math.min(Math.max(Math.round(step) || 0, 0), length);
  if (fetching) return;
  fetching = true;
  try {
    while (page.start !== wanted - (wanted % pageSize)) await turnPage();
    show(wanted);
    byId("fault").hidden = true;
  } catch (error) {
    pause();
    byId("slider").value = byId("step").value = wanted = shown ?? 0;
    byId("fault").firstChild.textContent = error.message;
    byId("fault").hidden = false;
  }
  fetching = false;
}

async function turnPage() {
  const start = wanted - (wanted % pageSize);
  const last = Math.min(start + pageSize - 1, length);
  const steps = await get(address + start);
  if (steps.length <= last - start) throw new Error("This solution is no longer in the store.");
  page = { start, steps };
  const items = page.steps.map(({ move, state }, index) => {
    const parts = [number(start + index), move ?? "start", state].map((part) =>
      html("span", {}, part),
    );
    const button = html("button", { type: "button", tabindex: -1 }, ...parts);
    button.onclick = () => jump(start + index);
    return html("li", {}, button);
  });
  byId("steps").replaceChildren(...items);
  byId("listed").textContent = `${number(start)}–${number(last)} of ${number(length)}`;
  enable(byId("earlier"), start > 0);
  enable(byId("later"), last < length);
}

function show(step) {
  const { move, picture, last } = page.steps[step - page.start];
  const undone = page.steps[shown - page.start]?.last;
  board.draw(picture, { 1: last, "-1": undone }[step - shown], step < shown);
  board.tint(last);
  shown = step;
  const place = `Step ${number(step)} of ${number(length)}`;
  byId("status").textContent = move ? `${place}: ${move}` : place;
  byId("slider").value = step;
  if (document.activeElement !== byId("step")) byId("step").value = step;
  for (const id of ["first", "previous"]) enable(byId(id), step > 0);
  for (const id of ["next", "last"]) enable(byId(id), step < length);
  byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = byId("steps").children[step - page.start];
  item.ariaCurrent = "step";
  reveal(byId("steps"), item);
}

function jump(step) {
  pause();
  seek(step);
}

/** The address keeps the step, for a reload or a link. */
function remember() {
  if (wanted !== remembered()) history.replaceState(null, "", `#step=${wanted}`);
}

const remembered = () => Number(new URLSearchParams(location.hash.slice(1)).get("step"));

function play() {
  byId("animate").textContent = "Pause";
  byId("animate").dataset.icon = "pause";
  timer = setTimeout(play, byId("pace").value);
  if (!fetching) seek(wanted === length ? 0 : wanted + 1);
  if (wanted === length) pause();
  remember();
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("animate").textContent = "Animate";
  byId("animate").dataset.icon = "play";
}

onPress(byId("first"), () => jump(0));
onPress(byId("previous"), () => jump(wanted - 1));
onPress(byId("next"), () => jump(wanted + 1));
onPress(byId("last"), () => jump(length));
onPress(byId("earlier"), () => jump(page.start - 1));
onPress(byId("later"), () => jump(page.start + pageSize));
onPress(byId("animate"), () => (timer ? pause() : play()));
byId("slider").oninput = byId("step").onchange = ({ target }) => jump(target.valueAsNumber);
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !isTyping(event) && !event.altKey && !event.metaKey) jump(wanted + step);
});
// Not at every step of a drag or a held key: browsers limit how often an address may change.
for (const type of ["click", "change", "keyup"]) addEventListener(type, remember);
addEventListener("hashchange", () => jump(remembered()));
seek(remembered());
