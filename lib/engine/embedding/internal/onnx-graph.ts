// Writes an ONNX model. Each method adds a node, and returns the name of its output.

import fs from "node:fs";
import path from "node:path";

import { sumBy } from "es-toolkit";
import protobuf from "protobufjs";

import type { Weights } from "./safetensors";

/** The fields of onnx.proto that are used here. */
const ONNX_MODEL = protobuf
  .parse(
    `syntax = "proto2";
    message Model { optional int64 ir_version = 1; optional Graph graph = 7; repeated Opset opset_import = 8; }
    message Opset { optional string domain = 1; optional int64 version = 2; }
    message Graph { repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5; repeated Value input = 11; repeated Value output = 12; }
    message Node { repeated string input = 1; repeated string output = 2; optional string op_type = 4; repeated Attribute attribute = 5; optional string domain = 7; }
    message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8; optional int32 type = 20; }
    message Tensor { repeated int64 dims = 1; optional int32 data_type = 2; optional string name = 8; optional bytes raw_data = 9; repeated Entry external_data = 13; optional int32 data_location = 14; }
    message Entry { optional string key = 1; optional string value = 2; }
    message Value { optional string name = 1; optional Type type = 2; }
    message Type { optional TensorType tensor_type = 1; }
    message TensorType { optional int32 elem_type = 1; }`,
  )
  .root.lookupType("Model");

/** ONNX Runtime's own operators. */
const EXTENSIONS = "com.microsoft";
/** Larger weights would overflow on processors that lack VNNI, which add pairs of products in 16 bits. */
const MAX_WEIGHT = 63;
const MATRICES_FILE = "matrices.bin";

const TYPES = { Float32Array: 1, Uint8Array: 2, Int8Array: 3, BigInt64Array: 7 };
type Values = Float32Array | Uint8Array | Int8Array | BigInt64Array;

function toAttribute([name, value]: [string, number | number[]]): object {
  if (Array.isArray(value)) return { name, ints: value, type: 7 };
  return Number.isInteger(value) ? { name, i: value, type: 2 } : { name, f: value, type: 1 };
}

export class OnnxGraph {
  readonly #nodes: object[] = [];
  readonly #constants: object[] = [];
  readonly #matrices: Uint8Array[] = [];

  op(
    opType: string,
    input: string[],
    attributes: Record<string, number | number[]> = {},
    domain = "",
  ): string {
    const name = `${opType}${this.#nodes.length}`;
    const attribute = Object.entries(attributes).map(toAttribute);
    this.#nodes.push({ opType, domain, input, output: [name], attribute });
    return name;
  }

  constant(values: Values, dims: number[] = [values.length]): string {
    const name = `constant${this.#constants.length}`;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const data = values instanceof Int8Array ? this.#storeOutside(rawData) : { rawData };
    this.#constants.push({ name, dims, dataType: TYPES[values[Symbol.toStringTag]], ...data });
    return name;
  }

  /** The runtime maps these from their file. What lies in the model itself it copies twice, and the memory stays taken. */
  #storeOutside(bytes: Uint8Array): object {
    const place = {
      location: MATRICES_FILE,
      offset: sumBy(this.#matrices, ({ length }) => length),
      length: bytes.length,
    };
    this.#matrices.push(bytes);
    return {
      dataLocation: 1,
      externalData: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })),
    };
  }

  integer(value: number): string {
    return this.constant(BigInt64Array.of(BigInt(value)));
  }

  /**
   * Returns a function that multiplies `input` by the transpose of a matrix. Both are rounded to 8 bits, with a scale
   * for each row: that takes a quarter of the memory and half of the time, and moves a vector by under 1%.
   */
  multiplier(input: string): (matrix: Weights) => string {
    const scalar = (value: number) => this.constant(Float32Array.of(value), []);
    const largest = this.op("ReduceMax", [this.op("Abs", [input]), this.integer(-1)]);
    const scale = this.op("Mul", [this.op("Max", [largest, scalar(1e-12)]), scalar(1 / 127)]);
    const zero = this.constant(Uint8Array.of(128), []);
    const rounded = this.op("QuantizeLinear", [this.op("Div", [input, scale]), scalar(1), zero]);
    return (matrix) => {
      const { transposed, scales } = quantize(matrix);
      const weights = this.constant(transposed, matrix.shape.toReversed());
      const inputs = [rounded, weights, scalar(1), this.constant(scales), zero];
      return this.op("Mul", [this.op("MatMulIntegerToFloat", inputs, {}, EXTENSIONS), scale]);
    };
  }

  /** The model takes `inputs_embeds` and `position_ids`, and gives `result` as `last_hidden_state`. */
  write(file: string, result: string): void {
    const value = (name: string, elemType: number) => ({ name, type: { tensorType: { elemType } } });
    const graph = {
      name: "encoder",
      node: [...this.#nodes, { opType: "Identity", input: [result], output: ["last_hidden_state"] }],
      initializer: this.#constants,
      input: [value("inputs_embeds", TYPES.Float32Array), value("position_ids", TYPES.BigInt64Array)],
      output: [value("last_hidden_state", TYPES.Float32Array)],
    };
    const opsetImport = [{ version: 23 }, { domain: EXTENSIONS, version: 1 }];
    fs.writeFileSync(file, ONNX_MODEL.encode({ irVersion: 11, opsetImport, graph }).finish());
    fs.writeFileSync(path.join(path.dirname(file), MATRICES_FILE), Buffer.concat(this.#matrices));
  }
}

function quantize({ shape, values }: Weights): { transposed: Int8Array; scales: Float32Array } {
  const [rows = 0, columns = 0] = shape;
  const [transposed, scales] = [new Int8Array(values.length), new Float32Array(rows)];
  for (let row = 0; row < rows; row++) {
    const weights = values.subarray(row * columns, (row + 1) * columns);
    const scale = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-12) / MAX_WEIGHT;
    for (let at = 0; at < columns; at++) transposed[at * rows + row] = Math.round(weights[at]! / scale);
    scales[row] = scale;
  }
  return { transposed, scales };
}
