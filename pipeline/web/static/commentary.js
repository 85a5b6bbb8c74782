// The words for how a game stands.

import { counted, number } from "./dom.js";

/** A message and its tone. A win needs no news before it. */
export function verdict(game, news) {
  const { comment, legal, won } = game.position;
  const played = game.history.played.length;
  const tell = (message, tone) => [`${news} ${message}`.trim(), tone];
  if (won) return [victory(game), "won"];
  if (game.hopeless) return tell("This board has no solution.", "bad");
  if (legal.length)
    return tell(comment || (played ? `${counted(played, "move")} so far.` : "Your move."));
  if (!played) return tell("Dead end: no move can be made on this board.", "bad");
  return tell(`Dead end: no move is left. ${comment} Undo to try another way.`, "bad");
}

function victory({ history, save, shortest }) {
  const { length } = history.played;
  if (!length) return "Solved from the start.";
  const help = history.bySolve ? ", by Solve." : save.hinted ? ", with hints." : "!";
  const best =
    shortest < length ? ` The shortest takes ${number(shortest ?? 0)}.` : " That is the shortest.";
  return `Solved in ${counted(length, "move")}${help}${shortest === null ? "" : best}`;
}
