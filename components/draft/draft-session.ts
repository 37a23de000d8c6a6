// The browser's copy of a draft. It saves what is typed, and merges in what others save.

import pLimit from "p-limit";

import {
  type ConflictChoice,
  findConflict,
  hasConflict,
  mergeText,
  resolveConflict,
  type TextConflict,
} from "@/lib/engine/bundle/editing/merge-text";
import type { DraftView } from "@/lib/features/authoring/drafts/get-draft";
import type { ActionResult, Problem } from "@/lib/platform/errors/problem";
import { withQuery } from "@/lib/surfaces/web/search-params";

const TYPING_PAUSE_MS = 700;

/** `text` and `base` are null for a file that can't be edited as text. */
interface OpenFile {
  text: string | null;
  /** The server's text that `text` was last merged with, and its hash. */
  base: string | null;
  hash: string;
  /**
   * The server's text, if a conflict arose in it while the file was open. `text` and `base` then stay the user's own, so
   * that typing isn't interrupted.
   */
  conflicted?: string;
}

/** The first conflict that the user has to resolve, with whatever they have typed since. */
export function conflictOf({ text, base, conflicted }: OpenFile): TextConflict | null {
  return findConflict(conflicted ? mergeText(base!, conflicted, text!) : (text ?? ""));
}

export interface DraftState {
  draft: DraftView;
  files: ReadonlyMap<string, OpenFile>;
  isSaved: boolean;
  /** Why the last save or refresh failed. */
  problem: Problem | null;
  /** The files that were changed by someone else, or in another tab. */
  changedElsewhere: string[];
}

/** Calls a REST route. A failure of the network is a problem with the code "internal". */
export type Send = <Value>(route: string, request?: RequestInit) => Promise<ActionResult<Value>>;

type FileView = { text: string | null; hash: string };

export class DraftSession {
  state: DraftState;
  /** Replacing text while an input method is composing would garble it, so merges wait for this. */
  composed: Promise<void> = Promise.resolve();
  readonly #listeners = new Set<() => void>();
  /** One request at a time, so that an old answer never overwrites a newer one. */
  readonly #inTurn = pLimit(1);
  /** A save that got no answer may have been stored. It is repeated as it was, or it would conflict with itself. */
  readonly #unanswered = new Map<string, { text: string; base: string }>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    draft: DraftView,
    private readonly send: Send,
  ) {
    this.state = { draft, files: new Map(), isSaved: true, problem: null, changedElsewhere: [] };
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  open(path: string): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.state.files.has(path)) await this.#load(path);
    });
  }

  /** A path that isn't open is a new file. */
  edit(path: string, text: string): void {
    this.#setFile(path, { base: "", hash: "", ...this.state.files.get(path), text });
    this.#timer ??= setTimeout(() => void this.sync(), TYPING_PAUSE_MS);
  }

  /** Resolves the conflict that `conflictOf` gives. */
  async resolve(path: string, keep: ConflictChoice): Promise<void> {
    await this.#inTurn(() => {
      const file = this.state.files.get(path);
      const conflict = file && conflictOf(file);
      if (!conflict) return;
      const text = resolveConflict(conflict, keep);
      this.#setFile(path, { text, base: file.conflicted ?? file.base, hash: file.hash });
    });
    await this.sync();
  }

  /** Saves what is unsaved, and reads what has changed. Resolves to whether everything is saved. */
  sync(): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#inTurn(async () => {
      const problem = await this.#save();
      this.#set({ problem: (await this.#refresh()) ?? problem });
      return this.state.isSaved;
    });
  }

  /** Saves, makes a change to the draft's files, and shows its result. */
  change<Value>(route: string, request: RequestInit): Promise<ActionResult<Value>> {
    return this.#inTurn(async () => {
      const unsaved = await this.#save();
      if (unsaved) return { ok: false, problem: unsaved };
      const { changedElsewhere } = this.state;
      const outcome = await this.send<Value>(this.#route(route), request);
      await this.#refresh();
      if (outcome.ok) this.#set({ changedElsewhere });
      return outcome;
    });
  }

  /** The server refuses if the file has changes that the user hasn't seen. Their own last words are none of those. */
  async remove(path: string): Promise<ActionResult<unknown>> {
    const hashIn = ({ files, draft }: DraftState) =>
      files.get(path)?.hash || draft.files.find((file) => file.path === path)?.hash;
    const seen = this.state;
    await this.sync();
    const hash = hashIn(this.state.changedElsewhere === seen.changedElsewhere ? this.state : seen);
    return this.change(withQuery("/file", { path, hash }), { method: "DELETE" });
  }

  dismissChanges(): void {
    this.#set({ changedElsewhere: [] });
  }

  async #save(): Promise<Problem | null> {
    let problem: Problem | null = null;
    for (const path of this.state.files.keys()) {
      const isRepeat = this.#unanswered.has(path);
      const failure = (await this.#saveFile(path)) ?? (isRepeat ? await this.#saveFile(path) : null);
      problem ??= failure;
    }
    return problem;
  }

  async #saveFile(path: string): Promise<Problem | null> {
    const file = this.state.files.get(path)!;
    if (!this.#isUnsaved(path, file)) return null;
    const sent = this.#unanswered.get(path) ?? { text: file.text!, base: file.base! };
    this.#unanswered.set(path, sent);
    const outcome = await this.send<FileView & { digest: string }>(this.#route("/file"), {
      method: "PUT",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ path, ...sent }),
    });
    if (outcome.ok || outcome.problem.code !== "internal") this.#unanswered.delete(path);
    if (!outcome.ok) return outcome.problem;
    this.#set({ draft: { ...this.state.draft, digest: outcome.value.digest } });
    await this.#mergeIn(path, sent.text, outcome.value);
    if (outcome.value.text !== sent.text) this.#noteChanges([path]);
    return null;
  }

  async #refresh(): Promise<Problem | null> {
    const outcome = await this.send<DraftView>(this.#route(""));
    if (!outcome.ok) return outcome.problem;
    const hashesOf = ({ files }: DraftView) => new Map(files.map(({ path, hash }) => [path, hash]));
    const [known, current] = [hashesOf(this.state.draft), hashesOf(outcome.value)];
    for (const [path, { hash }] of this.state.files) if (hash) known.set(path, hash);
    const changed = [...new Set([...known.keys(), ...current.keys()])].filter(
      (path) => known.get(path) !== current.get(path),
    );
    this.#set({ draft: outcome.value });
    this.#noteChanges(changed);
    for (const path of changed) {
      // Saving an unsaved file merges it, or brings it back.
      const file = this.state.files.get(path);
      if (!file || this.#isUnsaved(path, file)) continue;
      if (current.has(path)) await this.#load(path);
      else this.#setFile(path, null);
    }
    return null;
  }

  async #load(path: string): Promise<void> {
    const outcome = await this.send<FileView>(withQuery(this.#route("/file"), { path }));
    if (outcome.ok) await this.#mergeIn(path, this.state.files.get(path)?.base ?? null, outcome.value);
    else this.#set({ problem: outcome.problem });
  }

  /** Keeps whatever was typed since the text was `since`. */
  async #mergeIn(path: string, since: string | null, { text: stored, hash }: FileView): Promise<void> {
    await this.composed;
    const typed = this.state.files.get(path)?.text ?? null;
    if (stored === null && typed !== since) return;
    const text = stored === null || typed === null ? stored : mergeText(since ?? "", stored, typed);
    const isNewConflict = typed !== null && !hasConflict(typed) && findConflict(text!) !== null;
    this.#setFile(
      path,
      isNewConflict ? { text: typed, base: since, hash, conflicted: stored! } : { text, base: stored, hash },
    );
  }

  #isUnsaved(path: string, { text, base, hash }: OpenFile): boolean {
    return text !== base || !hash || this.#unanswered.has(path);
  }

  #route(rest: string): string {
    return `/drafts/${this.state.draft.id}${rest}`;
  }

  #noteChanges(paths: string[]): void {
    if (paths.length > 0)
      this.#set({ changedElsewhere: [...new Set([...this.state.changedElsewhere, ...paths])] });
  }

  #setFile(path: string, file: OpenFile | null): void {
    const files = new Map(this.state.files);
    if (file) files.set(path, file);
    else files.delete(path);
    this.#set({ files });
  }

  #set(change: Partial<DraftState>): void {
    const { files } = { ...this.state, ...change };
    this.state = {
      ...this.state,
      ...change,
      isSaved: ![...files].some(([path, file]) => this.#isUnsaved(path, file)),
    };
    for (const listener of this.#listeners) listener();
  }
}
