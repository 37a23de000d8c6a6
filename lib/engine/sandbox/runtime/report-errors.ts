// Inside the jail: turns an uncaught error into one line for the run, with the skill's own file and line.

import { inspect } from "node:util";

import { send } from "./channel";

const NO_SOCKETS =
  ". This run has no sockets: use fetch with http.get or http.send, db.query with database.read or database.write, or mail.send with smtp.send.";

// Node buffers writes to a full pipe, and drops them at process.exit(). It has no public way to make writes blocking.
for (const stream of [process.stdout, process.stderr]) {
  (stream as unknown as { _handle?: { setBlocking?: (isOn: boolean) => void } })._handle?.setBlocking?.(true);
}

process.on("uncaughtException", (thrown: unknown) => {
  const error: NodeJS.ErrnoException = thrown instanceof Error ? thrown : new Error(inspect(thrown));
  const [, file, line] = /\/skill\/([^\n:]+):(\d+)/.exec(error.stack ?? "") ?? [];
  const place = file ? { file: file.replace(/(?<=ts)\.mjs$/, ""), line: Number(line) } : null;
  const wantedSocket = ["connect", "getaddrinfo"].includes(error.syscall ?? "");
  const message = `${error.name}: ${error.message}${wantedSocket ? NO_SOCKETS : ""}`;
  send({
    type: "error",
    code: wantedSocket ? "permission_denied" : codeOf(error),
    message,
    cause: causeOf(error),
    place,
  });
  process.exit(1);
});

function codeOf(error: NodeJS.ErrnoException): string {
  if (/allocation failed/i.test(error.message)) return "memory_limit";
  const codes = [error.code, (error.cause as NodeJS.ErrnoException | undefined)?.code];
  if (codes.includes("EFBIG")) return "disk_limit";
  const wasDenied = codes.some(
    (code) => code === "EACCES" || code === "EPERM" || code === "permission_denied",
  );
  return wasDenied ? "permission_denied" : "skill_error";
}

function causeOf(error: NodeJS.ErrnoException): string | null {
  if (error.code?.toString().endsWith("MODULE_NOT_FOUND")) return "missing_package";
  if (error.code === "ENOENT" && error.syscall?.startsWith("spawn")) return "missing_program";
  // A SyntaxError may come from parsing the input.
  return error instanceof ReferenceError ? "bug" : null;
}
