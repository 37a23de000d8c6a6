// The figures are written out, and not taken from `LIMITS`, so that a change there is noticed.

import { randomBytes } from "node:crypto";
import fs from "node:fs";

import { packTar } from "@/lib/engine/bundle/upload/pack-tar";
import type { RunView } from "@/lib/features/runs/shared/run-view";

import { call, type Caller, publish, type Server } from "./team";

const CALLS_A_MINUTE = 6000;
const CALLERS = 8;
const MB = 1_000_000;
const MIB = 2 ** 20;

type Files = Record<string, string | Uint8Array>;
export type Case = [name: string, attempt: () => Promise<string>, expected: RegExp];

const skillMd = (name: string) => `---\nname: ${name}\ndescription: Tries a limit.\n---\nDo it.\n`;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const many = (count: number, entry: (index: number) => Files): Files =>
  Object.assign({}, ...Array.from({ length: count }, (_, index) => entry(index)));

const PROBE = {
  "skill.json": JSON.stringify({
    name: "probe",
    description: "Gives as much as it is asked for.",
    parameters: {
      text: { type: "string" },
      deep: { type: "array" },
      file: { type: "string", format: "file" },
      ...Object.fromEntries(
        ["result", "log", "artifact"].map((name) => [name, { type: "integer", default: 0 }]),
      ),
    },
  }),
  "executor.py": `def main(request):
    print("x" * request["log"])
    for name in ["a.txt", "b.txt"] if request["artifact"] else []:
        with open(name, "w") as file:
            file.write("x" * (request["artifact"] // 2))
    return "x" * request["result"]
`,
};

export function limitCases(server: Server, caller: Caller, archive: string): Case[] {
  const send = async (route: string, body?: object) =>
    JSON.stringify(await call(server, caller, route, body));
  const upload = async (files: Files) => {
    const sources = Object.entries(files).map(([path, content]) => {
      const bytes = typeof content === "string" ? Buffer.from(content) : content;
      return { path, executable: false, size: bytes.length, read: async () => bytes };
    });
    await packTar(sources, archive);
    return send("POST /skills?filename=upload.tar.gz", await fs.openAsBlob(archive));
  };
  const skill = (name: string, files: Files) => upload({ "SKILL.md": skillMd(name), ...files });
  const sized = (bytes: number) => skill("sized", { "SKILL.md": skillMd("sized").padEnd(bytes, "Do it.\n") });
  const counted = (count: number) =>
    skill(
      "counted",
      many(count - 1, (n) => ({ [`${n}.txt`]: String(n) })),
    );
  const manifest = (extra: string) =>
    `{"name": "manifest", "description": "Tries a limit.", "extra": ${extra}}`;
  const run = async (input: object) => {
    const request = { skill: "default/probe", input, waitSeconds: 50 };
    const { id } = await call<RunView>(server, caller, "POST /runs", request);
    const { status, error, log } = await call<RunView>(server, caller, `GET /runs/${id}`);
    return `${status} ${error?.message ?? ""} ${log.replace(/x{100,}/g, "")}`;
  };
  const file = (bytes: number) => ({
    file: { name: "a.bin", base64: randomBytes(bytes).toString("base64") },
  });
  const route = (length: number) => send("POST /route", { request: "".padEnd(length, "count words ") });
  const zeros = Buffer.alloc(45 * MB);
  const [TAKEN, RAN] = [/"status":"live"/, /^succeeded/];

  return [
    ["A SKILL.md of 1 MiB", () => sized(MIB), TAKEN],
    ["A larger SKILL.md", () => sized(MIB + 1), /limit of 1 MiB/],
    ["A larger manifest", () => upload({ "skill.json": manifest(`"${"x".repeat(MIB)}"`) }), /limit of 1 MiB/],
    ["YAML of 100,000 levels", () => upload({ "skill.yaml": manifest(nested(100_000)) }), /64 levels/],
    ["JSON of 100,000 levels", () => upload({ "skill.json": manifest(nested(100_000)) }), /64 levels/],
    [
      "A schema of 65 levels",
      () =>
        upload({
          "skill.json": manifest(
            `0, "parameters": ${'{"type": "array", "items": '.repeat(65)}{}${"}".repeat(65)}`,
          ),
        }),
      /64 levels/,
    ],
    ["A skill of 5,000 files", () => counted(5000), TAKEN],
    ["One file more", () => counted(5001), /5,?000/],
    [
      "A skill of 99 MB, with a file of 50",
      () => skill("large", { "a.bin": randomBytes(50 * MB), "b.bin": randomBytes(49 * MB) }),
      TAKEN,
    ],
    ["A larger file", () => skill("larger", { "a.bin": Buffer.alloc(50 * MB + 1) }), /limit of 50 MB/],
    [
      "A larger skill",
      () =>
        skill(
          "larger",
          many(3, (n) => ({ [`${n}.bin`]: zeros })),
        ),
      /limit of 100 MB/,
    ],
    [
      "An upload past 250 MB",
      () => send("POST /skills", new Blob([Buffer.alloc(250 * MB + 1)])),
      /413.*250 MB/,
    ],
    [
      "An upload that unpacks past 1 GB",
      () => upload(many(23, (n) => ({ [`s${n}/SKILL.md`]: skillMd(`s${n}`), [`s${n}/a.bin`]: zeros }))),
      /413.*1 GB/,
    ],
    [
      "An input of nearly 10 MB",
      () => publish(server, caller, PROBE).then(() => run({ text: "x".repeat(10 * MB - 100) })),
      RAN,
    ],
    ["A larger input", () => run({ text: "x".repeat(10 * MB) }), /413.*10 MB/],
    ["An input of 65 levels", () => run({ deep: JSON.parse(nested(64)) as unknown }), /422.*64 levels/],
    ["An input file of 50 MB", () => run(file(50 * MB)), RAN],
    ["A larger input file", () => run(file(50 * MB + 1)), /413.*50 MB/],
    ["A result of nearly 1 MB", () => run({ result: MB - 100 }), RAN],
    ["A result of 100 MB", () => run({ result: 100 * MB }), /^failed.*1 MB/],
    ["A log of 100 MB", () => run({ log: 100 * MB }), /^succeeded.*cut.*1 MB/s],
    ["Artifacts of 100 MB", () => run({ artifact: 100 * MB }), RAN],
    ["Larger artifacts", () => run({ artifact: 100 * MB + 2 }), /^failed.*100 MB/],
    ["A request of 16,000 characters", () => route(16_000), /"outcome"/],
    ["A longer request", () => route(16_001), /422.*16,?000/],
    [
      "A token's calls in a minute",
      async () => {
        // Twice over, since a minute may begin partway.
        let left = 2 * CALLS_A_MINUTE;
        const keepCalling = async () => {
          while (left-- >= 0) await send("GET /skills?limit=1");
        };
        await Promise.all(Array.from({ length: CALLERS }, keepCalling));
        return "None was refused";
      },
      /429.*6,?000 calls/,
    ],
  ];
}
