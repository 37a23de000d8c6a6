// ONNX Runtime is a 115 MB download, so it is fetched only when a local model is wanted.

import fs from "node:fs";
import path from "node:path";

import { ModelError } from "@/lib/engine/model/model";
import { moveIntoPlace, type Installation } from "@/lib/engine/packages/install/installer";
import { npm } from "@/lib/engine/packages/install/npm";
import { msg } from "@/lib/platform/messages/message";

export const RUNTIME_VERSION = "1.31.1";

/** Its other dependencies serve an install script for GPUs, which is never run. */
const LOCK = JSON.stringify({
  lockfileVersion: 3,
  packages: {
    "": { dependencies: { "onnxruntime-node": RUNTIME_VERSION } },
    "node_modules/onnxruntime-node": {
      version: RUNTIME_VERSION,
      integrity:
        "sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==",
      dependencies: { "onnxruntime-common": RUNTIME_VERSION },
    },
    "node_modules/onnxruntime-common": {
      version: RUNTIME_VERSION,
      integrity:
        "sha512-F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==",
    },
  },
});

export const hasRuntime = (folder: string) =>
  fs.existsSync(path.join(folder, "node_modules/onnxruntime-node"));

export async function installRuntime(
  folder: string,
  { draft, signal }: Omit<Installation, "report">,
): Promise<void> {
  const log: string[] = [];
  if (!(await npm.install(LOCK, { draft, signal, report: (line) => log.push(line) })))
    throw new ModelError(
      msg(
        "model_runtime_not_installed",
        "ONNX Runtime could not be installed with npm ({cause}). To use a mirror, set SKILLYARD_NPM_REGISTRY.",
        { cause: log.find((line) => !line.startsWith("Fetched")) ?? "" },
      ),
    );
  const programs = path.join(draft, "node_modules/onnxruntime-node/bin/napi-v6");
  for (const platform of fs.readdirSync(programs))
    if (platform !== process.platform)
      await fs.promises.rm(path.join(programs, platform), { recursive: true });
  await moveIntoPlace(draft, folder);
}
