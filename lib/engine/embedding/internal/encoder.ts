// Converts a model's files for ONNX Runtime, and runs the result. Both block, so only thread.ts calls them.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

import { pick } from "es-toolkit";
import type * as Onnx from "onnxruntime-common";
import { z } from "zod";

import { architecture, MAX_TOKENS, tokenTableOf, writeEncoder } from "./architectures";
import { CONFIG, ONNX, POOLING, readJsonFile, SAFETENSORS } from "./model-files";
import { Safetensors } from "./safetensors";
import { convertTokenizer, loadTokenizer } from "./tokenizer";

const pooling = z.object({ pooling_mode_cls_token: z.boolean() }).nullable();

/** Converts a folder of a model's files in place. */
export function convertModel(folder: string): void {
  convertTokenizer(folder);
  const [onnx, weights] = [path.join(folder, ONNX), path.join(folder, SAFETENSORS)];
  if (!fs.existsSync(weights)) return;
  fs.mkdirSync(path.dirname(onnx), { recursive: true });
  writeEncoder(onnx, architecture.parse(readJsonFile(folder, CONFIG)), new Safetensors(weights));
}

export async function loadEncoder(
  folder: string,
  runtime: string,
): Promise<(text: string) => Promise<Float32Array>> {
  const { InferenceSession, Tensor } = createRequire(`${runtime}/`)("onnxruntime-node") as typeof Onnx;
  const session = await InferenceSession.create(path.join(folder, ONNX), {
    // One core, so that indexing leaves the others to requests.
    intraOpNumThreads: 1,
    // It would keep a plan for each length of text.
    enableMemPattern: false,
  });
  const tokenize = loadTokenizer(folder, MAX_TOKENS);
  const usesFirstToken = pooling.parse(readJsonFile(folder, POOLING))?.pooling_mode_cls_token;
  const readToken = session.inputNames.includes("inputs_embeds") ? tokenReader(folder) : null;

  return async (text) => {
    const ids = tokenize(text);
    const integers = (values: number[]) =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    const inputs: Record<string, Onnx.Tensor> = {
      input_ids: integers(ids),
      attention_mask: integers(ids.map(() => 1)),
      token_type_ids: integers(ids.map(() => 0)),
      position_ids: integers(ids.map((_, at) => at)),
    };
    if (readToken) {
      const rows = ids.map(readToken);
      const size = rows[0]!.length;
      const values = new Float32Array(ids.length * size);
      for (const [at, row] of rows.entries()) values.set(row, at * size);
      inputs.inputs_embeds = new Tensor("float32", values, [1, ids.length, size]);
    }
    const outputs = await session.run(pick(inputs, session.inputNames));
    const { data, dims } = outputs[session.outputNames[0]!] as Onnx.TypedTensor<"float32">;
    const vector = data.slice(0, dims.at(-1));
    if (!usesFirstToken)
      for (let at = vector.length; at < data.length; at++) vector[at % vector.length]! += data[at]!;
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  };
}

function tokenReader(folder: string): (id: number) => Float32Array {
  const weights = new Safetensors(path.join(folder, SAFETENSORS));
  const table = tokenTableOf(architecture.parse(readJsonFile(folder, CONFIG)));
  return (id) => weights.read(table, id).values;
}
