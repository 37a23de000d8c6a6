import { expect, test } from "vitest";

import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { skillSource, echoSkill } from "@/lib/testing/files";

import { readBundle } from "../read-bundle";
import { prepareInput } from "./prepare-input";

const prepare = (spec: JsonObject, value: Json) =>
  prepareInput({ type: "object", properties: { field: spec } }, { field: value });
const SPEED = { type: "string", enum: ["standard", "Express"], aliases: { 加急: "Express" } };

test.each<[JsonObject, Json, Json]>([
  [{ type: "integer" }, "5", 5],
  [{ type: "number" }, " －２．５ ", -2.5],
  [{ type: "boolean" }, "FALSE", false],
  [{ type: "boolean" }, "是", true],
  [{ type: "string" }, 1042, "1042"],
  [{ type: "string", format: "date" }, "２０３０-01-31", "2030-01-31"],
  [{ enum: [1, 2] }, "2", 2],
  [{ anyOf: [{ type: "integer" }, { type: "null" }] }, "5", 5],
  [{ allOf: [{ type: "boolean" }] }, "yes", true],
  [SPEED, "加急", "Express"],
  [SPEED, "ＥＸＰＲＥＳＳ", "Express"],
])("for %j, %j is %j, and the run is told", (spec, from, field) => {
  expect(prepare(spec, from)).toMatchObject({
    input: { field },
    adjustments: [{ field: "field", change: "converted", from }],
  });
});

test.each<[JsonObject, Json]>([
  [{ type: "string" }, " 全角，ＡＢＣ "],
  [{ type: ["string", "number"] }, "007"],
  [{ type: ["string", "null"] }, null],
  [{}, null],
  [{ anyOf: [{ type: "integer" }, { type: "string" }] }, "5"],
  [{ enum: ["mb", "MB"] }, "MB"],
])("for %j, %j is left as it is", (spec, field) => {
  expect(prepare(spec, field)).toMatchObject({ input: { field }, adjustments: [] });
});

test.each<[JsonObject, Json, string]>([
  [{ type: "number" }, "1,234", "Must be a number"],
  [{ type: "number" }, "", "Must be a number"],
  [{ type: "integer" }, "2.5", "Must be a whole number"],
  [{ type: "string" }, 1.1, "Must be text"],
  [{ type: "boolean" }, 1, "Must be true or false"],
  [{ enum: ["mb", "MB"] }, "Mb", 'Must be one of: "mb", "MB"'],
  [SPEED, "constructor", 'Must be one of: "standard", "Express"'],
])("for %j, %j is not guessed at", (spec, value, message) => {
  expect(() => prepare(spec, value)).toThrow(`field: ${message}`);
});

test("a null leaves an optional field to its default, at any depth, and is refused for a required one", () => {
  const row = {
    type: "object",
    required: ["count"],
    properties: { count: { type: "integer" }, unit: { type: "string", default: "kg" } },
  };
  const sent = [{ count: "2", unit: null }];
  expect(prepare({ type: "array", items: row }, sent)).toMatchObject({
    input: { field: [{ count: 2, unit: "kg" }] },
    adjustments: [
      { field: "field.0.count", change: "converted", from: "2" },
      { field: "field.0.unit", change: "omitted" },
      { field: "field.0.unit", change: "default" },
    ],
  });
  expect(sent).toEqual([{ count: "2", unit: null }]);
  expect(() => prepare(row, { count: null })).toThrow("field.count: Must be a whole number");
});

test("a long number is converted with every digit, either way", () => {
  const id = "12345678901234567890";
  expect(stringifyJson(prepare({ type: "integer" }, id).input)).toBe(`{"field":${id}}`);
  expect(prepare({ type: "string" }, parseJson(id)).input).toEqual({ field: id });
});

test("an MCP tool's inputSchema, as pydantic writes it, is followed through its references and unions", async () => {
  const size = { $ref: "#/$defs/Size", default: "small" };
  const inputSchema = {
    $defs: {
      Size: { enum: ["small", "large"], type: "string" },
      Box: { type: "object", properties: { count: { type: "integer" }, size }, required: ["count"] },
    },
    type: "object",
    properties: {
      box: { anyOf: [{ $ref: "#/$defs/Box" }, { type: "null" }], default: null },
      counts: { type: "object", additionalProperties: { type: "integer" } },
      size,
    },
  };
  const { manifest } = await readBundle(skillSource(echoSkill({ inputSchema })));
  const sent = { box: { count: "2" }, counts: { a: "1" }, size: "LARGE" };
  expect(prepareInput(manifest.inputSchema, sent).input).toEqual({
    box: { count: 2, size: "small" },
    counts: { a: 1 },
    size: "large",
  });
  expect(() => prepareInput(manifest.inputSchema, { box: {} })).toThrow(
    /^box.count: This field is required\.$/,
  );
});

test.each([
  ["a tag", { kind: "wire", iban: "DE1" }],
  ["its required fields", { iban: "DE1" }],
])("a union's branch that is told by %s gets its own defaults, and no other's", (_, pay) => {
  const model = (kind: string, field: string, defaults: JsonObject) => ({
    type: "object",
    additionalProperties: false,
    required: [field],
    properties: {
      kind: { const: kind },
      [field]: { type: "string" },
      currency: { $ref: "#/$defs/Currency" },
      ...defaults,
    },
  });
  const schema = {
    $defs: {
      Currency: { enum: ["CNY", "EUR"] },
      Card: model("card", "number", { surcharge: { default: 0.03 } }),
      Wire: model("wire", "iban", { fee: { default: 15 } }),
    },
    properties: { pay: { oneOf: [{ $ref: "#/$defs/Card" }, { $ref: "#/$defs/Wire" }] } },
  };
  expect(prepareInput(schema, { pay }).input).toEqual({ pay: { ...pay, fee: 15 } });
});
