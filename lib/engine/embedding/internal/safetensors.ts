// Reads a .safetensors file: a length, a JSON header, and then the tensors' bytes.

import fs from "node:fs";

import { z } from "zod";

const entry = z.object({
  dtype: z.enum(["F32", "BF16"], "Only float32 and bfloat16 weights are supported."),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export interface Weights {
  shape: number[];
  values: Float32Array;
}

export class Safetensors {
  readonly #file: number;
  readonly #header: Record<string, unknown>;
  readonly #dataStart: number;

  constructor(file: string) {
    this.#file = fs.openSync(file, "r");
    const length = Number(Buffer.from(this.#readBytes(0, 8)).readBigUInt64LE());
    if (length > fs.fstatSync(this.#file).size) throw new Error("model.safetensors is damaged.");
    this.#header = JSON.parse(Buffer.from(this.#readBytes(8, length)).toString()) as Record<string, unknown>;
    this.#dataStart = 8 + length;
  }

  /** The whole tensor, or one row of it. A name may have the prefix of a model with a head, such as `bert.`. */
  read(name: string, row?: number): Weights {
    const key =
      name in this.#header ? name : Object.keys(this.#header).find((each) => each.endsWith(`.${name}`));
    if (!key) throw new Error(`model.safetensors has no ${name}.`);
    const { dtype, shape, data_offsets: offsets } = entry.parse(this.#header[key]);
    const length = (offsets[1] - offsets[0]) / (row === undefined ? 1 : shape[0]!);
    const bytes = this.#readBytes(this.#dataStart + offsets[0] + (row ?? 0) * length, length);
    // A bfloat16 is the upper half of a float32.
    const floats =
      dtype === "F32" ? bytes : new Uint32Array(new Uint16Array(bytes)).map((half) => half << 16).buffer;
    return { shape, values: new Float32Array(floats) };
  }

  has(name: string): boolean {
    return Object.keys(this.#header).some((each) => `.${each}`.endsWith(`.${name}`));
  }

  #readBytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (fs.readSync(this.#file, bytes, 0, length, position) < length)
      throw new Error("model.safetensors is incomplete.");
    return bytes.buffer;
  }
}
