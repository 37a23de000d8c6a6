import { EventEmitter } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";

import compression from "compression";

/** A smaller answer crosses a network in about the time that compressing it takes. */
const compress = compression({ threshold: "32kb" }) as (
  request: IncomingMessage,
  response: ServerResponse,
  next: () => void,
) => void;

/** Makes the response compress what is written to it, if the request accepts that. */
export function compressResponse(request: IncomingMessage, response: ServerResponse): void {
  compress(request, response, () => {});
  // `compression` never removes a listener for "drain", and a streamed answer waits for one after each chunk.
  const [drains, once] = [new EventEmitter(), response.once.bind(response)];
  response.on("drain", () => drains.emit("drain"));
  response.once = (event: string, listener: Parameters<EventEmitter["once"]>[1]) =>
    event === "drain" ? (drains.once(event, listener), response) : once(event, listener);
}
