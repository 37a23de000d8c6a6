// Keeps the demo away from a real instance on the same machine.

import fs from "node:fs/promises";
import path from "node:path";

import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { newSecret } from "@/lib/platform/ids";
import { readSettings } from "@/lib/platform/settings/settings";

const INSTANCE_SETTING = /^(SKILLYARD_(?!HOME$).*|DATABASE_URL|HOST|OPENAI_.*|NEXTAUTH_.*|PG[A-Z]+)$/;
const MARKER = "DEMO.txt";

/** Clears the instance's settings, except PORT, from the environment, where the web server also reads them. */
export function isolateEnvironment(): void {
  for (const name of Object.keys(process.env)) if (INSTANCE_SETTING.test(name)) delete process.env[name];
  process.env.SKILLYARD_HOME = `${readSettings().home}-demo`;
  process.env.SKILLYARD_SECRET = newSecret();
}

/** Accepts only a folder that is new, empty or from an earlier demo. */
export async function claimFolder(home: string): Promise<void> {
  await fs.mkdir(home, { recursive: true }).catch((error: unknown) => {
    throw new SetupError(
      `The demo's folder can't be created (${messageOf(error)}). It goes next to SKILLYARD_HOME, so set SKILLYARD_HOME to another folder.`,
    );
  });
  const entries = await fs.readdir(home);
  if (entries.length > 0 && !entries.includes(MARKER)) {
    throw new SetupError(
      `The demo would keep its data in ${home}, which already has other files. Move them, or set SKILLYARD_HOME to another folder.`,
    );
  }
  await fs.writeFile(
    path.join(home, MARKER),
    "This is the folder of `skillyard demo`. Its data is made up, and you can delete it while the demo is stopped.\n",
  );
}
