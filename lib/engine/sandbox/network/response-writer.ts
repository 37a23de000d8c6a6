import type http from "node:http";

import { partition } from "es-toolkit";

import type { ResponseHead } from "../channel";

const WITHOUT_BODY = [204, 304];

/** Writes an answer whole, or in parts as they are relayed and then its rest. */
export class ResponseWriter {
  #written = 0;
  #length = Infinity;

  constructor(private readonly response: http.ServerResponse) {}

  readonly relay = (head: ResponseHead, bytes: Buffer): void => {
    // Not `flushHeaders`, which re-encodes bytes outside ASCII.
    if (!this.response.headersSent) this.#writeHead(head).write(Buffer.alloc(0));
    // The last part waits until the call has been recorded.
    if (this.#written + bytes.length >= this.#length) return;
    this.#written += bytes.length;
    this.response.write(bytes);
  };

  end(head: ResponseHead, body: Buffer): void {
    if (!this.response.headersSent) this.#writeHead(head, body.length);
    this.response.end(body.subarray(this.#written));
  }

  #writeHead({ status, reason, headers }: ResponseHead, bodyLength?: number): http.ServerResponse {
    const [[stated], others] = partition(headers, ([name]) => name.toLowerCase() === "content-length");
    const length = this.response.req.method === "HEAD" ? stated?.[1] : (bodyLength ?? stated?.[1]);
    if (length !== undefined) this.#length = Number(length);
    // It comes last, because Node re-encodes a Content-Disposition that follows it.
    const last =
      length === undefined || WITHOUT_BODY.includes(status) ? [] : ["content-length", String(length)];
    this.response.sendDate = false;
    return this.response.writeHead(status, reason, [...others.flat(), ...last]);
  }
}
