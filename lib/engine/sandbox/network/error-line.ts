// A failed call is answered with a status line that is not valid, so that every client fails, and none takes it for the
// server's own answer or sends the request again. The runtime turns it back into the broker's error.

export function toErrorLine({ code, message }: { code: string; message: string }): string {
  return `HTTP/1.1 Skillyard ${code}: ${message.replace(/\s+/g, " ")}\r\n\r\n`;
}

export function readErrorLine(text: string): { code: string; message: string } | null {
  const [, code, message] = /Skillyard (\w+): (.*)/.exec(text) ?? [];
  return code && message ? { code, message } : null;
}

/** Set for a run that has sockets. It names the file with the certificate that the run must trust. */
export const AUTHORITY_VARIABLE = "SKILLYARD_AUTHORITY";
