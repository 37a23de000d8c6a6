import { expect, test } from "vitest";

import type { JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { inEnglish } from "@/lib/platform/messages/translator";

import { validateAgainst } from "./schema";

const validate = (...args: Parameters<typeof validateAgainst>) =>
  validateAgainst(...args).map(({ field, message }) => ({ field, message: inEnglish(message) }));

test("names each field at fault, and fills in defaults", () => {
  const schema = {
    type: "object",
    properties: {
      tone: { enum: ["gentle", "firm"] },
      to: { items: { format: "email" } },
      copies: { default: 1 },
    },
    required: ["invoice"],
    additionalProperties: false,
  };
  const input = { tone: "rude", to: ["a@example.com", "b"], extra: 1 };
  expect(validate(schema, input)).toEqual([
    { field: "invoice", message: "This field is required." },
    { field: "extra", message: expect.stringMatching(/^Unknown field. Valid fields: \w/) },
    { field: "tone", message: 'Must be one of: "gentle", "firm".' },
    { field: "to.1", message: "Must be an email address." },
  ]);
  expect(input).toHaveProperty("copies", 1);
});

test("reads a draft 7 schema by that draft's rules", () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] };
  expect(validate(schema, [1])).toEqual([{ field: "0", message: "Must be text." }]);
});

test("two skills may use the same $id", () => {
  expect(validate({ $id: "input", type: "string" }, "a")).toEqual([]);
  expect(validate({ $id: "input", type: "number" }, 1)).toEqual([]);
});

test("a pattern that would backtrack for years is stopped", () => {
  const [error] = validateAgainst({ pattern: "^(a+)+$" }, `${"a".repeat(80)}!`);
  expect(error?.message.key).toBe("schema_check_timed_out");
});

const messages = (schema: string, value: string) =>
  validate(parseJson(schema) as JsonObject, parseJson(value)).map(({ message }) => message);

test("uniqueItems passes many distinct objects, and finds a duplicate whatever its keys' order", () => {
  const rows = Array.from({ length: 60_000 }, (_, id) => ({ id, name: "row" }));
  expect(validate({ uniqueItems: true }, rows)).toEqual([]);
  expect(validate({ uniqueItems: true }, [...rows, { name: "row", id: 7 }])).toEqual([
    { field: "", message: "Must not have duplicate items." },
  ]);
});

test.each([
  [
    '{"uniqueItems": true}',
    '[{"a": 1234567890123456789}, {"a": 1234567890123456788}]',
    "[1e30, 1000000000000000000000000000000]",
  ],
  ['{"type": "integer"}', "1234567890123456789012", "1.000000000000000001"],
  ['{"items": {"maximum": 9223372036854775807}}', "[9223372036854775807]", "[9223372036854775808]"],
  ['{"exclusiveMinimum": 1}', "1.000000000000000001", "1"],
  ['{"enum": [1234567890123456789]}', "1234567890123456789", "1234567890123456788"],
  ['{"multipleOf": 0.01}', "19.99", "19.990000000000000001"],
  [String.raw`{"pattern": "^\\d{3}\\-\\p{L}\\:\\d$"}`, '"123-é:4"', '"123-p{L}:4"'],
  [String.raw`{"pattern": "(?i)\\A(?P<c>[\\w-.])(?P=c)\\Z"}`, '"aA"', '"ab"'],
  ['{"pattern": "^{[a-z]+}$"}', '"{a}"', '"a"'],
  [
    '{"$schema": "http://json-schema.org/draft-04/schema#", "id": "in", "minimum": 0, "exclusiveMinimum": true}',
    "1",
    "0",
  ],
  ['{"maximum": 5, "exclusiveMaximum": false}', "5", "6"],
  ['{"items": [{"type": "string"}], "additionalItems": false}', '["a"]', '["a", 1]'],
  ['{"nullable": true, "allOf": [{"type": "string"}]}', "null", "1"],
  ['{"properties": {"n": {"type": "integer", "default": null}}}', "{}", '{"n": "a"}'],
])("%s takes %s, and not %s", (schema, valid, invalid) => {
  expect(messages(schema, valid)).toEqual([]);
  expect(messages(schema, invalid)).not.toEqual([]);
});

test("a union's error speaks of the branch that was meant", () => {
  const optional = '{"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]}';
  expect(messages(optional, '"many"')).toEqual(["Must be a whole number or null."]);
  expect(messages(optional, "0")).toEqual(["Must be at least 1."]);
});
