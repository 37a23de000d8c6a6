// Checks every language's file against the source. Given a language's tag, it first brings that file up to date.

import fs from "node:fs";
import path from "node:path";

import { checkCatalog, checkSource, UNTRANSLATED } from "./check-messages.mjs";
import { findMessages, listSourceFiles } from "./find-messages.mjs";

const FOLDER = "lib/platform/messages/languages";

/** @returns {Record<string, string>} */
const read = (/** @type {string} */ file) =>
  fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};

const messages = listSourceFiles()
  .toSorted()
  .flatMap((file) => findMessages(file));

const [tag] = Intl.getCanonicalLocales(process.argv[2]);
if (tag) {
  const file = path.join(FOLDER, `${tag}.json`);
  const known = new Map(Object.entries(read(file)));
  const entries = messages
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ key, english }) => [key, known.get(key) ?? UNTRANSLATED + english]);
  fs.writeFileSync(file, `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`);
}

const faults = [
  ...checkSource(messages),
  ...fs
    .readdirSync(FOLDER)
    .flatMap((name) =>
      checkCatalog(messages, read(path.join(FOLDER, name))).map((fault) => `${name}: ${fault}`),
    ),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
