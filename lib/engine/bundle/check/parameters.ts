import { type Message, msg } from "@/lib/platform/messages/message";

import { listParameters, type Parameter } from "../manifest/parameters";
import { hasPlainScripts } from "../manifest/scripts";
import type { Bundle } from "../read-bundle";
import { validateAgainst } from "../schema/schema";
import type { Finding } from "./finding";
import type { RuleName } from "./rules";
import { locateFieldIn, type Place, report } from "./text-file";

const [MAX_PARAMETERS, MAX_OPTIONAL] = [5, 4];
/** With more parameters than this, findings about each one would bury the finding about their number. */
const MAX_CHECKED = 50;

// Names that are short or have no vowel, but that everyone understands.
const WELL_KNOWN = new Set(
  "id to cc bcc by at in on of is as or no up my x y z ip ok db ms mb kb gb kg km cm mm px os tz ai pr qr csv tsv pdf sql html xml css svg png jpg http https ssh dns sms smtp ftp tls ssl jwt xlsx pptx md".split(
    " ",
  ),
);
const ABBREVIATIONS =
  /^(usr|amt|addr|desc|dest|val|param|arg|opts?|attr|idx|cust|acct|dept|req|res|resp|env|obj|buf|len|pos|ref|cat|curr?|uid|fn|typ)\d*$/;
const STATES_DEFAULT =
  /\b(default|omit|left out|otherwise|unless|without it|if (not|none|empty|absent|missing))|默认|不填|缺省|省略|留空/i;
const NAMES_CHOICES =
  /\b(one of|either)\b|\b\w+ ?\| ?\w+\b|[:：(（] ?["'`]?\w+["'`]?(, ?["'`]?\w+["'`]?){0,8},? or ["'`]?\w+|^\w+(, \w+){0,8},? or \w+\.?$|可选值|取值|之一|[:：(（][\p{L}]{1,8}([、/][\p{L}]{1,8}){0,8}[、/或][\p{L}]{1,8}|^[\p{L}]{1,4}(、[\p{L}]{1,4}){0,8}或[\p{L}]{1,4}$/iu;
const CHOICE_NAME = /^(mode|format|level|priority|status|severity|sort|order|direction|tone|unit)$/i;

export function checkParameters({ manifest, written }: Bundle): Finding[] {
  const declared = hasPlainScripts(manifest) ? [] : listParameters(manifest.inputSchema);
  const described = manifest.describedInputs.map(({ name, description }) => ({
    name,
    required: true,
    schema: { description },
  }));
  const [parameters, file] =
    declared.length > 0 ? [declared, written.manifest] : [described, written.skillMd];
  if (!file) return [];

  const optional = parameters.filter((parameter) => !parameter.required).length;
  const findings = parameters
    .slice(0, MAX_CHECKED)
    .flatMap((parameter) => checkParameter(parameter, locateFieldIn(file, parameter.name)));
  const withDefaults = new Set(declared.filter(({ schema }) => "default" in schema).map(({ name }) => name));
  // Validating an empty input fills in the defaults and then validates them.
  for (const { field, message } of withDefaults.size > 0 ? validateAgainst(manifest.inputSchema, {}) : []) {
    const problem =
      withDefaults.has(field) &&
      msg("finding_default_invalid", 'The default of "{name}" is not valid. {problem}', {
        name: field,
        problem: message,
      });
    findings.push(...report("parameter-default-invalid", locateFieldIn(file, field), problem));
  }
  if (parameters.length > MAX_PARAMETERS || optional > MAX_OPTIONAL) {
    const message = msg(
      "finding_parameter_count",
      "The skill has {count} parameters ({optional} optional). A model makes more mistakes with more parameters.",
      { count: parameters.length, optional },
    );
    findings.push({ rule: "parameter-count", ...locateFieldIn(file, "parameters"), message });
  }
  return findings;
}

function checkParameter({ name, required, schema }: Parameter, place: Place): Finding[] {
  const description = typeof schema.description === "string" ? schema.description.trim() : "";
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s_-]+/);
  const cryptic = words.find(
    (word) =>
      !WELL_KNOWN.has(word) &&
      (/^([a-z]{1,2}|[b-df-hj-np-tv-xz]+)\d*$/.test(word) || ABBREVIATIONS.test(word)),
  );
  const isFreeText =
    schema.type === "string" &&
    !["enum", "const", "oneOf", "anyOf", "pattern", "format"].some((keyword) => keyword in schema);

  const messages: [RuleName, Message | false][] = [
    [
      "parameter-undescribed",
      !description &&
        msg("finding_parameter_undescribed", 'A caller has only the name "{name}" to go by.', { name }),
    ],
    [
      "parameter-cryptic",
      !!cryptic &&
        (cryptic === name
          ? msg("finding_parameter_cryptic", 'The meaning of "{name}" is unclear.', { name })
          : msg("finding_parameter_word_cryptic", 'The meaning of "{word}" in "{name}" is unclear.', {
              word: cryptic,
              name,
            })),
    ],
    [
      "parameter-default",
      !required &&
        !("default" in schema) &&
        !STATES_DEFAULT.test(description) &&
        msg("finding_parameter_default", 'The skill doesn\'t say what happens if "{name}" is omitted.', {
          name,
        }),
    ],
    [
      "parameter-enum",
      isFreeText &&
        (NAMES_CHOICES.test(description.slice(0, 500)) || CHOICE_NAME.test(name)) &&
        msg("finding_parameter_enum", '"{name}" seems to have a fixed set of values, but accepts any text.', {
          name,
        }),
    ],
  ];
  return messages.flatMap(([rule, message]) => report(rule, place, message));
}
