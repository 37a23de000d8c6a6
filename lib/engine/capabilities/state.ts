// The small JSON state that a task's runs share. It needs no grant, because only the requester's own task holds it.

import { z } from "zod";

import type { Mask } from "@/lib/engine/sandbox/mask";
import { issue } from "@/lib/platform/errors/zod-errors";
import { canonicalJson } from "@/lib/platform/json/canonical-json";
import {
  type Json,
  type JsonObject,
  jsonSize,
  mergeObjects,
  nestsTooDeep,
  objectFrom,
} from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { parseCallArgs } from "./request";

export interface StateStore {
  read: () => Promise<JsonObject>;
  change: (change: (state: JsonObject) => JsonObject) => Promise<void>;
}

/** For a run whose changes to the state must not be saved. */
export function inMemoryState(seed: StateStore["read"] = async () => ({})): StateStore {
  let state: JsonObject | undefined;
  const read = async () => (state ??= await seed());
  return { read, change: async (change) => void (state = change(await read())) };
}

/** A null removes its key. */
export function applyStateChanges(state: JsonObject, changes: JsonObject): JsonObject {
  const changed = objectFrom(
    Object.entries(mergeObjects(state, changes)).filter(([, value]) => value !== null),
  );
  if (jsonSize(changed) > LIMITS.stateBytes) throw tooLarge("state", LIMITS.stateBytes);
  return changed;
}

const key = z.string().min(1).max(255);
const json = z.custom<Json>(
  (value) => !nestsTooDeep(value),
  issue(msg("state_too_deep", "Must be nested at most {max} levels deep.", { max: LIMITS.nesting })),
);

export const valueAt = (state: JsonObject, name: string) =>
  Object.hasOwn(state, name) ? state[name]! : null;

export async function getState(args: unknown, store: StateStore): Promise<Json> {
  return valueAt(await store.read(), parseCallArgs(z.object({ key }), args).key);
}

/** Given `seen`, it writes only if the key still has that value, and says whether it did. */
export async function setState(args: unknown, store: StateStore, mask: Mask): Promise<boolean> {
  const request = parseCallArgs(z.object({ key, value: json.default(null), seen: json.optional() }), args);
  const changes = { [request.key]: request.value };
  const masked = mask.json(changes) as JsonObject;
  let isWritten = false;
  await store.change((state) => {
    isWritten =
      request.seen === undefined ||
      canonicalJson(valueAt(state, request.key)) === canonicalJson(request.seen);
    return isWritten ? applyStateChanges(state, masked) : state;
  });
  if (isWritten && masked !== changes) mask.hasChangedState = true;
  return isWritten;
}
