import { createHmac } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

import { SetupError } from "@/lib/base/errors";
import { newSecret } from "@/lib/base/ids";
import type { Settings } from "@/lib/base/settings";

import { database, lockSubject } from "./database";

const FACT = "secret key fingerprint";

/** The instance's key, made on first use. The database keeps its fingerprint and refuses any other key. */
export function loadSecretKey({ home, secret }: Settings): Promise<string> {
  const file = path.join(home, "secret");
  return database().$transaction(async (tx) => {
    await lockSubject(tx, FACT);
    const known = await tx.instanceFact.findUnique({ where: { name: FACT } });
    let key = secret ?? (await fs.readFile(file, "utf8").catch(() => "")).trim();
    if (!key && !known) {
      key = newSecret();
      await fs.writeFile(file, key, { mode: 0o600 });
    }

    const fingerprint = createHmac("sha256", key).update(FACT).digest("hex");
    if (!known) await tx.instanceFact.create({ data: { name: FACT, value: fingerprint } });
    if (known && known.value !== fingerprint) {
      throw new SetupError(
        `This database was set up with another secret key. Set SKILLYARD_SECRET to that key, or put it in ${file}.`,
      );
    }
    return key;
  });
}
