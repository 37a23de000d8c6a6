import fs from "node:fs";

import type { CallHandler } from "./channel";
import type { Moment } from "./moment";

/**
 * Writes the first moment to a file, and returns a handler that adds each new one before a call is answered. An answer
 * that goes to a socket has no room for it.
 */
export function withMomentFile(call: CallHandler, moment: () => Moment, file: string): CallHandler {
  let written: Moment | undefined;
  const update = () => {
    if (moment() !== written) fs.appendFileSync(file, `${JSON.stringify((written = moment()))}\n`);
  };
  update();
  return (...args) => call(...args).finally(update);
}
