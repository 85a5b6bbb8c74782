// Small helpers for building pages. Text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A button with the `disabled` attribute would drop the keyboard's focus.
export const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);
export const isEnabled = (button) => button.getAttribute("aria-disabled") !== "true";

export function onPress(button, action) {
  button.addEventListener("click", () => isEnabled(button) && action());
}

export const isTyping = (event) => event.target.matches?.("input, textarea, select");

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The items that tie for the least cost. */
export function least(items, cost) {
  const lowest = Math.min(...items.map(cost));
  return items.filter((item) => cost(item) === lowest);
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function animate(node, keyframes, duration, easing = "cubic-bezier(.2, .7, .3, 1)") {
  return node.animate(keyframes, { duration: stillness.matches ? 0 : duration, easing });
}

/** Scroll a list, and not the page, until the item shows. */
export function reveal(list, item) {
  const top = item ? item.offsetTop : 0;
  const bottom = top + (item?.offsetHeight ?? 0);
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
}
