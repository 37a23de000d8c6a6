import { expect, test } from "vitest";

import { digestOf } from "@/lib/platform/digest";
import { stringifyJson } from "@/lib/platform/json/json";
import { inEnglish } from "@/lib/platform/messages/translator";
import { skillSource } from "@/lib/testing/files";

import { prepareInput } from "../input/prepare-input";
import { readBundle } from "../read-bundle";
import { readStoredManifest } from "./manifest";
// What 0.1.0 stored for each kind of skill. Don't edit it: if a new field fails here, give the field a default.
import storedByFirstRelease from "./samples/0.1.0.json";

async function storedText(fields: string): Promise<string> {
  const files = { "skill.yaml": `description: Does a thing.\n${fields}`, "executor.py": "" };
  return stringifyJson((await readBundle(skillSource(files))).manifest);
}

test.each(Object.entries(storedByFirstRelease))("reads what 0.1.0 stored for the kind %s", (_, stored) => {
  const manifest = readStoredManifest(JSON.stringify(stored));
  const { flaw } = manifest.needs;
  expect({ ...manifest, needs: { ...manifest.needs, flaw: flaw && inEnglish(flaw) } }).toMatchObject(stored);
  // Pending approvals are bound to this digest.
  expect(digestOf(manifest.grants)).toBe(digestOf(stored.grants));
});

test("a stored manifest that lacks a field with no default is an error", () => {
  const text = JSON.stringify({ ...storedByFirstRelease.function, grants: undefined });
  expect(() => readStoredManifest(text)).toThrow("grants");
});

test("keeps every field, every digit and the order of keys", async () => {
  const text = await storedText(`input_schema:
  properties: { "20": { maximum: 12345678901234567890 }, "3": { default: 0.0000001 } }
executor: { timeout_seconds: 0.30000000000000004 }
model: { temperature: 0.0000001 }`);
  expect(text).toContain('{"20":{"maximum":12345678901234567890},"3":{"default":0.0000001}}');
  expect(stringifyJson(readStoredManifest(text))).toBe(text);
});

test("parses each text once, and no caller can change the shared result", () => {
  const read = () => readStoredManifest(JSON.stringify(storedByFirstRelease.function));
  expect(read()).toBe(read());
  expect(() => read().grants.hosts.push("example.com")).toThrow(TypeError);
});

test("an input may take objects from the shared manifest, as a default or through an alias", async () => {
  const { inputSchema } = readStoredManifest(
    await storedText(`parameters:
  range: { default: { from: 12345678901234567890 } }
  box: { enum: [{ id: 12345678901234567890 }], aliases: { big: { id: 12345678901234567890 } } }`),
  );
  expect(stringifyJson(prepareInput(inputSchema, { box: "big" }).input)).toBe(
    '{"box":{"id":12345678901234567890},"range":{"from":12345678901234567890}}',
  );
});
