// Puts a model's files in a folder, from a model hub or from another folder.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";

import { ModelError } from "@/lib/engine/model/model";
import { messageOf } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";
import { fetchThroughProxy } from "@/lib/platform/network/proxy";
import { readSettings } from "@/lib/platform/settings/settings";

import { architecture } from "./architectures";
import { CONFIG, ONNX, POOLING, readJsonFile, SAFETENSORS, TOKENIZER, TOKENIZER_CONFIG } from "./model-files";

export const DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2";
const DEFAULT_REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883";
/** So that no mirror can change the default model. */
const DEFAULT_SHA256: Record<string, string> = {
  [CONFIG]: "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
  [POOLING]: "8bc5c9a40814fcf48d2fbe7cfeff4bee6736c3c2a823ba0ce098985c59d12ab7",
  [SAFETENSORS]: "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
  [TOKENIZER]: "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
  [TOKENIZER_CONFIG]: "6ed69389e30a8ecabfce2f9ebcdf0c908b34056f24d994340f2f216521c057d5",
};
/** A download that receives nothing for this long has failed. */
const STALL_MS = 120_000;

export type OnBytes = (done: number, total: number | null) => void;
/** Resolves to false if the model has no such file. */
type FetchFile = (name: string, target: string) => Promise<boolean>;

/** `source` is an absolute path, or a name on the hub, which may end in `@REVISION`. */
export async function fetchModel(
  source: string,
  folder: string,
  onBytes: OnBytes,
  signal: AbortSignal,
): Promise<void> {
  const fetchFile = path.isAbsolute(source) ? copyFrom(source) : downloadFrom(source, onBytes, signal);
  const get = (name: string) => {
    const target = path.join(folder, name);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    return fetchFile(name, target);
  };
  for (const file of [CONFIG, TOKENIZER, TOKENIZER_CONFIG])
    if (!(await get(file)))
      throw new ModelError(
        msg("model_file_missing", "The model {model} was not found, or has no {file}.", {
          model: source,
          file,
        }),
      );
  await get(POOLING);
  const isSupported = architecture.safeParse(readJsonFile(folder, CONFIG)).success;
  if (!(isSupported && (await get(SAFETENSORS))) && !(await get(ONNX)))
    throw new ModelError(
      msg(
        "model_unsupported",
        "The model {model} needs onnx/model.onnx or, if it is a BERT, RoBERTa or ModernBERT model, model.safetensors.",
        { model: source },
      ),
    );
}

function copyFrom(source: string): FetchFile {
  return async (name, target) => {
    if (!fs.existsSync(path.join(source, name))) return false;
    // Not `copyFile`, which would keep a file read-only.
    await pipeline(fs.createReadStream(path.join(source, name)), fs.createWriteStream(target));
    return true;
  };
}

function downloadFrom(source: string, onBytes: OnBytes, signal: AbortSignal): FetchFile {
  const [model, revision = model === DEFAULT_MODEL ? DEFAULT_REVISION : "main"] = source.split("@");
  const hub = readSettings().modelHub.replace(/\/$/, "");
  return async (file, target) => {
    const stalled = new AbortController();
    const timer = setTimeout(() => stalled.abort(new Error("timed out")), STALL_MS);
    const expected = revision === DEFAULT_REVISION ? DEFAULT_SHA256[file] : undefined;
    try {
      const url = `${hub}/${model}/resolve/${revision}/${file}`;
      const response = await fetchThroughProxy(url, { signal: AbortSignal.any([signal, stalled.signal]) });
      // The hub answers 401 for a model that doesn't exist.
      if ([401, 404].includes(response.status) && !expected) return false;
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const [hash, total] = [createHash("sha256"), Number(response.headers.get("content-length")) || null];
      await pipeline(async function* () {
        let done = 0;
        for await (const bytes of response.body! as unknown as AsyncIterable<Uint8Array>) {
          timer.refresh();
          hash.update(bytes);
          if (file === SAFETENSORS || file === ONNX) onBytes((done += bytes.length), total);
          yield bytes;
        }
      }, fs.createWriteStream(target));
      if (expected && hash.digest("hex") !== expected) throw new Error("wrong checksum");
      return true;
    } catch (error) {
      throw new ModelError(
        msg(
          "model_download_failed",
          "{file} could not be downloaded from {host} ({cause}). To use a mirror, set HF_ENDPOINT.",
          { file, host: new URL(hub).host, cause: messageOf((error as Error).cause ?? error) },
        ),
      );
    } finally {
      clearTimeout(timer);
    }
  };
}
