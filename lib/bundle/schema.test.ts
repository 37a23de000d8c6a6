import { expect, test } from "vitest";

import { validateAgainst } from "./schema";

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
  expect(validateAgainst(schema, input)).toEqual([
    { field: "invoice", message: "is required" },
    { field: "extra", message: expect.stringMatching(/^is not a field of this skill, which has: \w/) },
    { field: "tone", message: 'must be one of: "gentle", "firm"' },
    { field: "to.1", message: "must be an email address" },
  ]);
  expect(input).toHaveProperty("copies", 1);
});

test("reads a draft 7 schema by that draft's rules", () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] };
  expect(validateAgainst(schema, [1])).toEqual([{ field: "0", message: "must be a string" }]);
});

test("two skills may use the same $id", () => {
  expect(validateAgainst({ $id: "input", type: "string" }, "a")).toEqual([]);
  expect(validateAgainst({ $id: "input", type: "number" }, 1)).toEqual([]);
});

test("a pattern that would backtrack for years is stopped", () => {
  const [error] = validateAgainst({ pattern: "^(a+)+$" }, `${"a".repeat(80)}!`);
  expect(error?.message).toContain("took too long");
});
