// The files of a model, in the layout of Sentence Transformers.

import fs from "node:fs";
import path from "node:path";

export const CONFIG = "config.json";
export const POOLING = "1_Pooling/config.json";
export const TOKENIZER = "tokenizer.json";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const SAFETENSORS = "model.safetensors";
export const ONNX = "onnx/model.onnx";

/** Null if the file is not there. */
export function readJsonFile(folder: string, name: string): object | null {
  const file = path.join(folder, name);
  return fs.existsSync(file) ? (JSON.parse(fs.readFileSync(file, "utf8")) as object) : null;
}
