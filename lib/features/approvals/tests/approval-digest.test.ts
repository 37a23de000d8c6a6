import { expect, test } from "vitest";

import storedByFirstRelease from "@/lib/engine/bundle/manifest/samples/0.1.0.json";
import { preview } from "@/lib/features/runs/shared/stored-fields";
import { msg } from "@/lib/platform/messages/message";

import { approvalDigest } from "../shared/approval-digest";

const run = {
  id: "run_1",
  version: { digest: "abc", manifest: JSON.stringify(storedByFirstRelease.function) },
  input: { to: "ana@example.com" },
  reason: null,
};

const digestWith = (reason: unknown) =>
  approvalDigest(run, preview.parse({ complete: false, reason, effects: [] }), null);

test("a request that was stored with an English reason keeps its digest", () => {
  expect(digestWith("The dry run failed: The skill exited with code 1.")).toBe(
    "sha256:ab8b2fd8b065b622831e4eba375668a03e4c998f79b2a2dc940283fbdc6a59f1",
  );
  expect(digestWith(null)).toBe("sha256:27a0f14268538a031bdbe13b2f09320fae5fcb672b493a136fe09d87c13bba1b");
});

test("a digest binds the key and values of a preview's reason, and not its wording", () => {
  const failed = (english: string, code: number) => digestWith(msg("exited", english, { code }));
  expect(failed("Exit code {code}.", 1)).toBe(failed("The skill exited with code {code}.", 1));
  expect(failed("Exit code {code}.", 1)).not.toBe(failed("Exit code {code}.", 2));
});
