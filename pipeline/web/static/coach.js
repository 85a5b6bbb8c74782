// Hint and Solve. A search runs beside the game, and any move by the player calls it off.

import { inDeck, post } from "./api.js";
import { counted } from "./dom.js";
import { say } from "./status.js";
import { inTurn } from "./turns.js";

const SLOW_MS = 250;
const PACE_MS = 600;
const LONGEST_SOLVE_MS = 20_000;
const MOST_STEPS = 100;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Fires "change" when `busy` does, and "hint" with a hinted move. */
export class Coach extends EventTarget {
  /** Whether there is something for Stop to stop. */
  busy = false;
  #game;
  #task = null;
  #survey = new AbortController();

  constructor(game) {
    super();
    this.#game = game;
    game.addEventListener("leave", ({ detail: bySolve }) => bySolve || this.cancel());
    this.#checkBoard();
  }

  /** The board has left the table. */
  close() {
    this.#survey.abort();
    this.cancel();
  }

  hint() {
    this.#advise(({ moves: [move] }) => {
      const { board, position } = this.#game;
      board.point(position.gestures.find(({ moves }) => moves[0] === move));
      this.dispatchEvent(new CustomEvent("hint", { detail: move }));
      say(`Hint: ${move}`, "hint");
    });
  }

  solve() {
    this.#advise((advice, signal) => this.#playOut(advice, signal));
  }

  stop() {
    this.cancel();
    this.#game.report("Stopped.");
  }

  cancel() {
    this.#task?.abort();
    this.#setBusy(false);
  }

  #setBusy(busy) {
    this.busy = busy;
    this.dispatchEvent(new Event("change"));
  }

  /** Learn if the board has no solution, and the length to compare a win with. No move is shown. */
  async #checkBoard() {
    const [game, { signal }] = [this.#game, this.#survey];
    const start = { instance: game.instance };
    // A failure here is met again by the player's next move.
    const advice = await post(inDeck("advice"), start, signal).catch(() => null);
    inTurn(() => {
      if (signal.aborted || !advice || game.hopeless) return;
      [game.hopeless, game.shortest] = [advice.hopeless, advice.length];
      if (game.hopeless || game.position.won) game.report();
    });
  }

  /** Record that help was given, before it is. */
  async #recordHelp(signal) {
    await inTurn(() => signal.aborted || this.#game.save.keepHint());
    signal.throwIfAborted();
  }

  async #advise(use) {
    if (this.#game.position.won) return;
    this.cancel();
    this.#task = new AbortController();
    const { signal } = this.#task;
    try {
      const advice = await this.#search(signal);
      this.#game.hopeless ||= advice.hopeless;
      if (advice.moves.length || (advice.lost && !advice.hopeless)) await this.#recordHelp(signal);
      if (advice.moves.length) await use(advice, signal);
      else this.#explain(advice);
    } catch (error) {
      if (!signal.aborted) say(error.message, "bad");
    }
    if (!signal.aborted) this.#setBusy(false);
  }

  async #search(signal) {
    const slow = setTimeout(() => {
      if (signal.aborted) return;
      this.#setBusy(true);
      say("Searching… You can go on playing.", "busy");
    }, SLOW_MS);
    try {
      const advice = await post(inDeck("advice"), this.#game.request, signal);
      signal.throwIfAborted();
      return advice;
    } finally {
      clearTimeout(slow);
    }
  }

  async #playOut({ moves, length }, signal) {
    if (length > moves.length)
      return say(`${counted(length, "move")} are too many to play out.`, "bad");
    this.#setBusy(true);
    const stride = Math.ceil(length / MOST_STEPS);
    for (let done = 0; done < length; done += stride) {
      if (done) await pause(Math.min(PACE_MS, (LONGEST_SOLVE_MS * stride) / length));
      await inTurn(async () => {
        if (signal.aborted) return;
        const how = { bySolve: true, joined: done > 0 };
        await this.#game.play(moves.slice(done, done + stride), how).catch((error) => {
          this.cancel();
          throw error;
        });
      });
      signal.throwIfAborted();
    }
  }

  #explain({ lost, back, hopeless, cause }) {
    if (!lost) return say(`No answer: ${cause}.`, "bad");
    if (hopeless) return say("This position is lost: the board has no solution at all.", "bad");
    if (!back) return say("This position is lost. The search could not tell since when.", "bad");
    const moves = counted(back, "move");
    const winnable = this.#game.history.played.length - back;
    say(`This position is lost. It could still be won ${moves} back.`, "bad", {
      label: `Go back ${moves}`,
      action: () => inTurn(() => this.#game.goTo(winnable)),
    });
  }
}
