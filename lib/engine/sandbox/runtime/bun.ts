// Inside the jail: the parts of Bun's global that scripts use for their arguments and files.

import fs from "node:fs";
import path from "node:path";

export { setTimeout as sleep } from "node:timers/promises";

export const { argv, env } = process;

class LazyFile {
  constructor(readonly name: string) {}

  get size(): number {
    return fs.statSync(this.name, { throwIfNoEntry: false })?.size ?? 0;
  }
  exists = async () => fs.statSync(this.name, { throwIfNoEntry: false })?.isFile() ?? false;
  bytes = async () => new Uint8Array(await fs.promises.readFile(this.name));
  arrayBuffer = async () => (await this.bytes()).buffer;
  text = async () => new TextDecoder().decode(await this.bytes());
  json = async (): Promise<unknown> => JSON.parse(await this.text());
}

export const stdin = new LazyFile("/dev/stdin");

export function file(location: string | URL): LazyFile {
  return new LazyFile(
    location instanceof URL ? process.getBuiltinModule("node:url").fileURLToPath(location) : location,
  );
}

type Content = string | ArrayBuffer | Uint8Array<ArrayBuffer> | Blob | Response | LazyFile;

/** Creates the file's folder too, and returns the number of bytes written. */
export async function write(destination: string | URL | LazyFile, content: Content): Promise<number> {
  const { name } = destination instanceof LazyFile ? destination : file(destination);
  const source = typeof content === "object" && "arrayBuffer" in content ? content : new Blob([content]);
  const bytes = new Uint8Array(await source.arrayBuffer());
  await fs.promises.mkdir(path.dirname(name), { recursive: true });
  await fs.promises.writeFile(name, bytes);
  return bytes.length;
}
