import { expect, test } from "vitest";

import { type Files, skillSource } from "@/lib/testing/files";

import { readBundle } from "../read-bundle";

const read = async (yaml: string | Buffer, more: Files = {}) =>
  (await readBundle(skillSource({ "skill.yaml": yaml, ...more }))).manifest;
const HEAD = "name: chain\ndescription: Runs its steps.\n";
const chainOf = async (yaml: string) => (await read(HEAD + yaml)).chain;

test("steps come after what they need, and need what their templates read", async () => {
  const chain = await chainOf(`steps:
  - { id: last, skill: a, input: { all: "{{ length(steps.both.results[?n > \`1\`].steps) }} {{ steps.主题.data }}" } }
  - id: both
    needs: [clean-csv]
    when: "{{ input.go }}"
    window_seconds: 2
    parallel:
      - { id: one, skill: a }
      - { id: two, skill: team/b@1.2.0, when: "{{ steps.clean-csv.data.rows[0] }}" }
  - { id: clean-csv, skill: Clean_CSV }
  - { id: 主题, skill: 会议纪要 }`);
  expect(chain!.steps.map(({ id, skill, needs, optional }) => [id, skill, needs, optional])).toEqual([
    ["clean-csv", "clean-csv", [], false],
    ["one", "a", ["clean-csv"], true],
    ["two", "team/b@1.2.0", ["clean-csv"], true],
    ["主题", "hui-yi-ji-yao", [], false],
    ["last", "a", ["both", "主题"], false],
  ]);
  expect(chain!.steps[2]).toMatchObject({ group: "both", windowSeconds: 2, when: { length: 2 } });
});

test("a chain as people type it is the same as a clean one", async () => {
  const clean = `steps:
  - { id: a, skill: echo }
  - { id: b, skill: echo }
  - { id: c, skill: echo, needs: [a, b], optional: true, when: "{{ input.go }}", input: { "n?": "{{ steps.a.data }}" } }`;
  const typed = `steps:
- id: a
  skill: echo
  input:
- ID: b
  Skill: echo
- id: c
  skill: echo
  needs: a，b
  optional: yes
  when: {{ input.go }}
  input:
    n?: {{ steps.a.data }}
`;
  const expected = await chainOf(clean);
  expect(await chainOf(typed)).toEqual(expected);
  expect(
    (await read(Buffer.from(`\uFEFF${HEAD}${typed}`.replaceAll("\n", "\r\n"), "utf16le"))).chain,
  ).toEqual(expected);
});

test("steps that name no skill are instructions, and a chain starts none of its own files", async () => {
  expect(await chainOf("steps:\n  - Read the file\n  - { name: Write, action: write }")).toBeNull();
  const manifest = await read(`${HEAD}steps: [{ id: a, skill: b }]`, {
    "executor.py": "",
    "scripts/x.sh": "",
  });
  expect([manifest.executor, manifest.grants.capabilities]).toEqual([null, []]);
});

const A = "steps:\n  - { id: a, skill: x";
test.each([
  [`${A}, needs: [b] }`, "Step a: needs: There is no step named b"],
  [`${A}, input: { n: "{{ steps.b.data }}" } }`, "Step a: There is no step named b"],
  [`${A} }\noutput: "{{ steps.b }}"`, "output: There is no step named b"],
  [`${A}, needs: [b] }\n  - { id: b, skill: x, when: "{{ steps.a.data }}" }`, "a cycle: a → b → a"],
  [`${A} }\n  - { id: a, skill: x }`, "Two steps have the ID a"],
  [`${A}, need: [b] }`, "Step a: need: This is not a known field"],
  [`${A}, when: input.go }`, "when: Must be a single template"],
  [`${A}, input: { n: "{{ a.data }}" } }`, "reads a, but only input, steps and state"],
  [`${A}, input: { n: "{{ input. }}" } }`, "is not valid JMESPath"],
  [
    `parameters: { n: integer }\n${A}, input: { n: "{{ input.m }}" } }`,
    "input.m, which is not one of the chain's parameters",
  ],
  [`${A} }\noutput: "{{ steps.a.output.ok }}"`, "steps.a has no field output. Available fields: data"],
  [`${A} }\noutput: "{{ steps.a.status == 'success' }}"`, '"succeeded", not "success"'],
  [`${A}, when: "{{ input.n = 0 }}" }`, "null in backticks"],
  [`${A}, when: "{{ input.go == true }}" }`, "null in backticks"],
  [`${A}, input: { n: "{{ input.n }" } }`, "no closing }}"],
  [`${A} }\npermissions: [smtp.send]`, "both steps and permissions"],
  [`${A} }\n  - { id: b }`, "Step b: skill: This field is required"],
  ["steps:\n  a: { skill: x }", "must be a list"],
  [`${A}\n  - { id: b, skill: x }`, "skill.yaml, line"],
  [`steps:${Array.from({ length: 201 }, (_, n) => `\n  - { id: s${n}, skill: x }`).join("")}`, "at most 200"],
])("a faulty chain is refused, with its cause (%#)", async (yaml, cause) => {
  await expect(chainOf(yaml)).rejects.toThrow(cause);
});
