// What is wrong with the source's messages, and with a language's file.

import { parse, TYPE } from "@formatjs/icu-messageformat-parser";

/** @typedef {import("./find-messages.mjs").Found} Found */

/** Marks an entry that `npm run messages -- TAG` added, and that nobody has translated yet. */
export const UNTRANSLATED = "TODO: ";

/**
 * @param {import("@formatjs/icu-messageformat-parser").MessageFormatElement[]} elements
 * @returns {string[]}
 */
function namesIn(elements) {
  return elements.flatMap((element) => {
    if (element.type === TYPE.literal || element.type === TYPE.pound) return [];
    const inner = "options" in element ? Object.values(element.options).flatMap(({ value }) => value) : [];
    return [element.value, ...namesIn("children" in element ? element.children : inner)];
  });
}

/**
 * The names of a message's values and tags, or null if it is not valid ICU.
 * @param {string} text
 * @param {boolean} hasTags
 */
function placeholdersOf(text, hasTags) {
  try {
    return [...new Set(namesIn(parse(text, { ignoreTag: !hasTags })))].toSorted();
  } catch {
    return null;
  }
}

/** @param {Found[]} messages */
export function checkSource(messages) {
  const first = new Map(messages.toReversed().map((message) => [message.key, message]));
  return messages.flatMap(({ key, english, hasTags, names, place }) => {
    const placeholders = placeholdersOf(english, hasTags);
    if (!placeholders) return `${place}: not valid ICU: ${english}`;
    if (key !== english && !/^[a-z][a-z0-9_]*$/.test(key))
      return `${place}: write the key ${key} in snake_case`;
    if (first.get(key)?.english !== english)
      return `${place}: ${key} has other English at ${first.get(key)?.place}`;
    const lacking = placeholders.filter((name) => names && !names.includes(name));
    return lacking.length > 0 ? `${place}: no value for ${lacking.join(", ")}` : [];
  });
}

/**
 * @param {Found[]} messages
 * @param {Record<string, string>} catalog
 */
export function checkCatalog(messages, catalog) {
  const byKey = new Map(messages.map((message) => [message.key, message]));
  const unused = Object.keys(catalog).filter((key) => !byKey.has(key));
  const wrong = [...byKey.values()].flatMap(({ key, english, hasTags, place }) => {
    const text = Object.hasOwn(catalog, key) ? catalog[key] : null;
    if (!text || text.startsWith(UNTRANSLATED)) return `missing: ${key} (${place})`;
    const [given, needed] = [placeholdersOf(text, hasTags), placeholdersOf(english, hasTags)];
    if (!given) return `not valid ICU: ${key}`;
    // A language without plurals has no use for a count that only chooses between words.
    const isShown = (/** @type {string} */ name) => !new RegExp(`\\{${name}, plural,[^#]*$`).test(english);
    const fits =
      given.every((name) => needed?.includes(name)) &&
      needed?.filter(isShown).every((name) => given.includes(name));
    return fits ? [] : `has other placeholders than its English: ${key}`;
  });
  return [...wrong, ...unused.map((key) => `unused: ${key}`)];
}
