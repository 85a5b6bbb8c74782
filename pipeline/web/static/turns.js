// The player's actions run one at a time, in order. One that comes while the server is being asked
// for the legal moves waits for them, so quick play loses no click.

import { say } from "./status.js";

let last = Promise.resolve();

export function inTurn(action) {
  last = last.then(action).catch((error) => say(error.message, "bad"));
  return last;
}
