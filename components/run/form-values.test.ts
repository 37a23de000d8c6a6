import { expect, test } from "vitest";

import { listParameters } from "@/lib/engine/bundle/manifest/parameters";

import { fillForm, readForm } from "./form-values";

const parameters = listParameters({
  properties: {
    note: { type: "string" },
    count: { type: "integer" },
    urgent: { type: "boolean" },
    tone: { enum: ["gentle", 2] },
    hours: { type: "array", items: { type: "number" } },
    extra: { type: "object" },
  },
});

test("gives each field its type, and leaves empty ones out", () => {
  const typed = {
    note: " 007\n",
    count: "１２",
    urgent: "false",
    tone: "",
    hours: "7.5\n\n8\n",
    extra: '{"a":1}',
  };
  expect(readForm(parameters, typed)).toEqual({
    input: { note: " 007\n", count: 12, urgent: false, hours: [7.5, 8], extra: { a: 1 } },
    errors: [],
  });
});

test("guesses at nothing", () => {
  expect(readForm(parameters, { count: "1,234", extra: "{a}" })).toEqual({
    input: { count: "1,234" },
    errors: [{ field: "extra", message: expect.objectContaining({ english: "Must be valid JSON." }) }],
  });
});

test("takes an input only if the form would give it back exactly", () => {
  expect(fillForm(parameters, { count: 3, tone: 2, hours: [1, 2] })).toEqual({
    count: "3",
    tone: "2",
    hours: "1\n2",
  });
  for (const input of [{ unknown: 1 }, { note: "" }, { note: 5 }, { tone: "rude" }, { hours: [] }]) {
    expect(fillForm(parameters, input as any)).toBeNull();
  }
});

test("an Optional[int] is a number field, which its null default leaves empty", () => {
  const optional = listParameters({
    properties: { limit: { anyOf: [{ type: "integer" }, { type: "null" }], default: null } },
  });
  expect(fillForm(optional, { limit: null })).toEqual({});
  expect(readForm(optional, { limit: "５" }).input).toEqual({ limit: 5 });
});

test("an amount may have thousands separators, but not a dot that could be one", () => {
  const amount = listParameters({ properties: { amount: { type: "number" } } });
  expect(readForm(amount, { amount: "10,000" })).toEqual({ input: { amount: 10_000 }, errors: [] });
  expect(readForm(amount, { amount: "10.000" }).errors[0]?.message).toMatchObject({
    key: "amount_ambiguous",
    params: { thousands: "10000", decimal: "10" },
  });
});
