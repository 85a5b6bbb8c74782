// Asking the server. A failure is an Error whose message is fit to show.

export async function ask(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Start it again to go on.");
  }
  if (response.status === 403)
    throw new Error("Open the address that the server printed to go on.");
  if (response.status >= 400) throw new Error(await response.text());
  return response;
}

/** A route of the deck that the page belongs to. */
export const inDeck = (route) =>
  `/api/${document.querySelector("[data-deck]").dataset.deck}/${route}`;

export const get = async (path) => (await ask(path)).json();
export const upload = async (path, body) => (await ask(path, { method: "POST", body })).json();

export async function post(path, value, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await ask(path, { method: "POST", headers, body: JSON.stringify(value), signal })).json();
}
