// The languages that an instance speaks: English, and one for each JSON file in a languages folder.

import fs from "node:fs";
import path from "node:path";

import { match } from "@formatjs/intl-localematcher";
import { memoize, omitBy, once } from "es-toolkit";
import Negotiator from "negotiator";
import { z } from "zod";

import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { groupBy } from "@/lib/platform/group-by";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { msg } from "./message";
import { type Catalog, createTranslator, DEFAULT_LANGUAGE, inEnglish, type Translator } from "./translator";

const OWN_NAME = msg("language_name", "English");
/** How `npm run messages` marks a message that nobody has translated yet. */
const UNTRANSLATED = "TODO: ";

/** Each language's files. An admin's file comes after the built-in one, and wins. */
const findFiles = once(() => {
  const builtIn = path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "lib/platform/messages/languages");
  const added = process.env.SKILLYARD_LANGUAGES;
  const files = (added ? [builtIn, added] : [builtIn]).flatMap((folder) =>
    orSetupError(folder, () => fs.readdirSync(/* turbopackIgnore: true */ folder))
      .filter((name) => /^[^.].*\.json$/.test(name))
      .map((name) => path.join(/* turbopackIgnore: true */ folder, name)),
  );
  return groupBy(files, (file) =>
    orSetupError(file, () => new Intl.Locale(path.basename(file, ".json")).baseName),
  );
});

function orSetupError<Value>(location: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new SetupError(
      `${location} can't be read (${messageOf(error)}). SKILLYARD_LANGUAGES must be a folder of JSON files with names such as fr.json.`,
    );
  }
}

export function languageTags(): string[] {
  return [...new Set([DEFAULT_LANGUAGE, ...findFiles().keys()])];
}

export interface Language {
  tag: string;
  /** In that language. */
  name: string;
}

export function listLanguages(): Language[] {
  return languageTags().map((tag) => ({
    tag,
    // A partial file may not name its language.
    name: readCatalog(tag)[OWN_NAME.key] || new Intl.DisplayNames(tag, { type: "language" }).of(tag)!,
  }));
}

function readFile(file: string): Catalog {
  const text = new TextDecoder().decode(fs.readFileSync(/* turbopackIgnore: true */ file));
  const { data, error } = z.record(z.string(), z.string()).safeParse(JSON.parse(text));
  if (data) return omitBy(data, (value) => value.startsWith(UNTRANSLATED)) as Catalog;
  const [key] = error.issues[0]!.path;
  throw new Error(key === undefined ? "it must be an object" : `the value of "${String(key)}" must be text`);
}

export const readCatalog = memoize((tag: string): Catalog => {
  const catalogs = (findFiles().get(tag) ?? []).map((file) => orSetupError(file, () => readFile(file)));
  return Object.assign({}, ...catalogs) as Catalog;
});

const createFor = memoize((tag: string) => createTranslator(tag, readCatalog(tag)));

/** English, if no language is given or its file has been removed. */
export function translatorFor(tag: string | null | undefined): Translator {
  return tag && findFiles().has(tag) ? createFor(tag) : inEnglish;
}

/** The language that best fits an Accept-Language header. */
export function matchLanguage(acceptLanguage: string | null): string {
  const asked = new Negotiator({ headers: { "accept-language": acceptLanguage ?? "" } }).languages();
  // The matcher throws on a malformed tag, and is slow on a long list.
  const wellFormed = asked
    .slice(0, 10)
    .filter((tag) => /^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i.test(tag));
  return match(wellFormed, languageTags(), DEFAULT_LANGUAGE);
}
