import fs from "node:fs/promises";
import path from "node:path";

import { Download, streamOf } from "@/lib/platform/files/download";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { respond } from "./responses";

/** Handles /skillyard.tgz, the command line as an npm package. It holds only code, so it needs no sign-in. */
export function handleClientPackage(): Promise<Response> {
  return respond("client.download", async () => {
    const file = await fs.readFile(
      path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/cli/client.tgz"),
    );
    return new Download("skillyard.tgz", streamOf(file), "application/gzip");
  });
}
