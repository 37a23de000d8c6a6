// Inside the jail: Node's own `fetch`, for a run that has sockets.

import { readErrorLine } from "../network/error-line";
import { capabilityError } from "./channel";
import { parseSkillValue } from "./values";

const nativeFetch = globalThis.fetch;

let isDelayed = false;

/** Node's HTTP parser is WebAssembly. V8 would optimize it at once, and the process waits some 100 ms for that at exit. */
function delayOptimizing(): void {
  if (!isDelayed) process.getBuiltinModule("node:v8").setFlagsFromString("--wasm-tiering-budget=100000000");
  isDelayed = true;
}

export async function socketFetch(...args: Parameters<typeof fetch>): Promise<Response> {
  try {
    const response = nativeFetch(...args);
    delayOptimizing();
    return withExactJson(await response);
  } catch (error) {
    const fromBroker = readErrorLine((error as { cause?: { data?: string } } | null)?.cause?.data ?? "");
    throw fromBroker ? capabilityError(fromBroker) : error;
  }
}

/** Same as in Python: long integers keep their digits, and fractions are rounded to floats. */
export function withExactJson(response: Response): Response {
  return Object.defineProperty(response, "json", {
    value: async () => parseSkillValue(await response.text(), { roundsFractions: true }),
    configurable: true,
    writable: true,
  });
}
