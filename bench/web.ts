// What the broker adds to web requests: a governed run against a bare start of the same script.

import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { generate } from "selfsigned";

import { locateInterpreter } from "@/lib/engine/sandbox/interpreters";
import { signIn } from "@/lib/testing/sign-in";

import { median, withServer } from "./server";

const ROUNDS = 15;
const LATENCY_MS = 20;

const altNames = [{ type: 7 as const, ip: "127.0.0.1" }];
const { private: key, cert } = await generate([], {
  algorithm: "sha256",
  extensions: [{ name: "subjectAltName", altNames }],
});
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-bench-"));
const trust = {
  NODE_EXTRA_CA_CERTS: path.join(folder, "cert.pem"),
  SSL_CERT_FILE: path.join(folder, "cert.pem"),
};
fs.writeFileSync(trust.SSL_CERT_FILE, cert);
const site = https.createServer(
  { key, cert },
  (_, response) => void setTimeout(() => response.end("{}"), LATENCY_MS),
);
await once(site.listen(0, "127.0.0.1").unref(), "listening");
const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;

const python = (count: number) => `import urllib.request
for _ in range(${count}): urllib.request.urlopen("https://${host}/").read()
print(1)`;
const node = (count: number) =>
  `await Promise.all(Array.from({ length: ${count} }, async () => (await fetch("https://${host}/")).text())); console.log(1);`;
const CASES = [
  ["urllib, 1 request", "main.py", python(1)],
  ["urllib, 50 in turn", "main.py", python(50)],
  ["fetch, 1 request", "main.mjs", node(1)],
  ["fetch, 50 at once", "main.mjs", node(50)],
] as const;

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

await withServer(
  async ({ instance, publish, run }) => {
    await instance.addUser("admin@example.com", "admin");
    const headers = { cookie: await signIn(instance.url, "admin@example.com"), origin: instance.url };
    for (const [index, [label, file, code]] of CASES.entries()) {
      const manifest = {
        name: `web-${index}`,
        version: "1.0.0",
        description: "Reads a page.",
        executor: { entrypoint: file },
        permissions: { allow: ["http.get"], hosts: [host] },
      };
      const skill = await publish({ "skill.json": JSON.stringify(manifest), [file]: code });
      const review = `${instance.url}/api/v1/skills/default/${manifest.name}/versions/1.0.0/review`;
      await fetch(review, { method: "POST", headers, body: JSON.stringify({ decision: "approve" }) });
      const { program } = await locateInterpreter(file.endsWith(".py") ? "python" : "javascript");
      const [bare, governed] = [[] as number[], [] as number[]];
      for (let round = 0; round < ROUNDS; round++) {
        const env = trust as object as NodeJS.ProcessEnv;
        bare.push(await time(() => promisify(execFile)(program, [path.join(skill, file)], { env })));
        governed.push(await time(() => run(`default/${manifest.name}`)));
      }
      const [before, after] = [median(bare), median(governed)];
      console.log(
        `${label}: bare ${before.toFixed(0)} ms, governed ${after.toFixed(0)} ms, ratio ${(after / before).toFixed(2)}`,
      );
    }
  },
  { SKILLYARD_ALLOW_PRIVATE_HOSTS: host, ...trust },
).finally(() => fs.rmSync(folder, { recursive: true }));
