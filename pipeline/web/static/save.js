// One board's saved game. The server keeps its moves and its state. The tab keeps the whole history
// as well, for Undo and Redo after a reload, and for as long as the server cannot save.

import { inDeck, post } from "./api.js";
import { History } from "./history.js";

/** Fires "change" when `standing` or `trouble` may have. */
export class Save extends EventTarget {
  history = new History();
  /** The server's word: the board's `state` and its `label`, and the deck's `score`. */
  standing = {};
  /** Why progress is not being saved. */
  trouble = null;
  /** Help that the server has yet to hear of. Any older is its to keep, or a reset would not last. */
  #newHint = false;

  constructor(instance) {
    super();
    this.instance = instance;
  }

  /** Whether Hint or Solve has given anything away. */
  get hinted() {
    return this.#newHint || Boolean(this.standing.hinted);
  }

  /** Whether another tab has reset the board. */
  async wasReset() {
    const { state } = this.standing;
    await this.#ask("load");
    return state !== "new" && this.standing.state === "new";
  }

  async load() {
    await this.#ask("load");
    const { moves = [], by_solve, state } = this.standing;
    const saved = History.of(moves, by_solve);
    const tab = this.#recall();
    // Otherwise another tab has played on since, or has reset the board.
    const agrees = state !== "new" && String(tab?.history.names) === String(saved.names);
    const isCurrent = tab && (tab.unsaved || agrees || this.trouble);
    this.history = isCurrent ? tab.history : saved;
    this.#newHint = Boolean(isCurrent && tab.unsaved && tab.hinted);
    if (tab?.unsaved) await this.keep();
  }

  async keep(history = this.history) {
    this.history = history;
    this.#remember(true);
    const { names, bySolve } = history;
    await this.#ask("save", { moves: names, by_solve: bySolve, hinted: this.#newHint });
    if (!this.trouble) this.#newHint = false;
    this.#remember(Boolean(this.trouble));
  }

  keepHint() {
    this.#newHint = true;
    return this.keep();
  }

  keepPlace(number) {
    return this.#ask(`place/${number}`);
  }

  async reset() {
    await post(inDeck("progress/reset-board"), { instance: this.instance });
    inTab((storage) => storage.removeItem(this.instance));
  }

  async #ask(route, details) {
    try {
      const body = { instance: this.instance, ...details };
      this.standing = (await post(inDeck(`progress/${route}`), body)) ?? this.standing;
      this.trouble = null;
    } catch (error) {
      this.trouble = error.message;
    }
    this.dispatchEvent(new Event("change"));
  }

  #recall() {
    return inTab((storage) => {
      const { history, ...rest } = JSON.parse(storage.getItem(this.instance));
      return { history: new History([...history.log], history.place), ...rest };
    });
  }

  #remember(unsaved) {
    const text = JSON.stringify({ history: this.history, hinted: this.#newHint, unsaved });
    inTab((storage) => storage.setItem(this.instance, text));
  }
}

/** Null if the tab's storage is empty, full or forbidden. The game goes on without it. */
export function inTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
