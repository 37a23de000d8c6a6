import path from "node:path";

// This file and the bundled command line (dist/cli/) both lie two folders below the package. The console's bundle
// doesn't know where it lies, so it is told.
export const PACKAGE_ROOT =
  process.env.SKILLYARD_PACKAGE_ROOT ??
  path.resolve(/* turbopackIgnore: true */ import.meta.dirname, "../..");
