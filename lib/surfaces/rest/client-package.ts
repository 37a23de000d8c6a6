import { openAsBlob } from "node:fs";
import path from "node:path";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { respond } from "./responses";

/** Handles /skillyard.tgz, the command line as an npm package. It holds only code, so it needs no sign-in. */
export function handleClientPackage(): Promise<Response> {
  return respond("client.download", async () => {
    const file = await openAsBlob(path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/cli/client.tgz"));
    return new File([file], "skillyard.tgz", { type: "application/gzip" });
  });
}
