import { sumBy } from "es-toolkit";

import { LIMITS } from "@/lib/platform/limits";

export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

/** A conversation's files: the user's, and those that its scripts have written. */
export class WorkingFiles {
  readonly #files: Map<string, NamedFile>;
  readonly #written = new Map<string, NamedFile>();

  constructor(given: NamedFile[]) {
    this.#files = new Map(given.map((file) => [file.name, file]));
  }

  get all(): NamedFile[] {
    return [...this.#files.values()];
  }

  get written(): NamedFile[] {
    return [...this.#written.values()];
  }

  /** Whether the limits leave room for this file, in place of any that has its name. */
  hasRoomFor(name: string, size: number): boolean {
    const others = this.all.filter((file) => file.name !== name);
    return (
      others.length < LIMITS.tryFiles &&
      sumBy(others, ({ bytes }) => bytes.length) + size <= LIMITS.tryFileBytes
    );
  }

  write(file: NamedFile): void {
    this.#files.set(file.name, file);
    this.#written.set(file.name, file);
  }
}
