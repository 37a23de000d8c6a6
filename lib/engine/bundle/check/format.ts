// Checks the rules of the Agent Skills format, and reports fields that were skipped or repaired.

import { isObject } from "@/lib/platform/json/json";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";
import { lineAt } from "@/lib/platform/text/text";

import { splitInstructions } from "../manifest/instructions";
import { SECTION_FIELDS } from "../manifest/read-manifest";
import { toVersionNumber } from "../naming/version-number";
import { MAX_LENGTHS } from "../portable";
import type { Bundle, ParsedFile } from "../read-bundle";
import { parseYaml } from "../yaml/parse-yaml";
import type { Finding } from "./finding";
import type { RuleName } from "./rules";
import { locateFieldIn, locateField, excerpt, report, wholeFile } from "./text-file";

const UNNUMBERED = msg(
  "finding_version_missing",
  "Skillyard assigns a version number, but copies of the skill won't show it.",
);
const MISSPELT_FIELD =
  /^(params?|parameter|inputs?|args|arguments|permission|trigger|tag|entrypoint|timeout(_seconds)?|input-schema|return|allow|deny)$/;

export function checkFormat(bundle: Bundle): Finding[] {
  const { skillMd, manifest, version } = bundle.written;
  const place = locateField(bundle, "version");
  const isUnnumbered = !bundle.version && !bundle.plugin?.version;
  return [
    skillMd ? checkSkillMd(skillMd, bundle) : [],
    manifest ? checkFieldNames(manifest) : [],
    [skillMd, manifest].filter((file) => file !== null).flatMap(checkSkippedFields),
    version && !toVersionNumber(version)
      ? report(
          "version-unreadable",
          place,
          msg("finding_version_unreadable", '"{version}" can\'t be compared with other version numbers.', {
            version: excerpt(version),
          }),
        )
      : report("version-missing", wholeFile(place.file), isUnnumbered && UNNUMBERED),
  ].flat();
}

function checkSkippedFields({ path: file, skipped }: ParsedFile): Finding[] {
  return skipped.flatMap(({ name, line, cause }) =>
    report(
      "field-skipped",
      { file, line },
      msg("finding_field_invalid_yaml", '"{name}" is not valid YAML. {cause}', { name, cause }),
    ),
  );
}

function checkSkillMd(file: ParsedFile, { written: { manifest, source }, slug }: Bundle): Finding[] {
  const findings: Finding[] = [];
  const add = (rule: RuleName, field: string, message: Message) =>
    findings.push({ rule, ...locateFieldIn(file, field), message });
  const { name, description } = file.values;

  if (!name && !manifest?.values.name)
    add(
      "frontmatter-missing",
      "name",
      msg("finding_name_missing", "The skill has no name, so it is named {slug}.", { slug }),
    );
  if (!description && !manifest?.values.description)
    add(
      "frontmatter-missing",
      "description",
      msg(
        "finding_description_missing",
        "The skill has no description, so one was generated from its instructions.",
      ),
    );
  findings.push(...checkStandardYaml(file));

  const misnamed =
    file.path !== "SKILL.md" &&
    msg("finding_file_name_case", "Rename the file to SKILL.md. The name is case-sensitive.");
  findings.push(...report("format-limit", wholeFile(file.path), misnamed));
  if (typeof name === "string" && !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name))
    add(
      "format-limit",
      "name",
      msg(
        "finding_name_format",
        "A name can contain only lower-case letters, digits and hyphens, as in {slug}.",
        { slug },
      ),
    );
  else if (typeof name === "string" && name !== source.folderName && source.path !== ".")
    add(
      "format-limit",
      "name",
      msg("finding_folder_name", 'The folder is named "{folder}". Rename it to match the skill\'s name.', {
        folder: excerpt(source.folderName),
      }),
    );
  for (const [field, max] of Object.entries(MAX_LENGTHS)) {
    const value = file.values[field];
    const length = typeof value === "string" ? Array.from(value.trim()).length : 0;
    if (length > max)
      add(
        "format-limit",
        field,
        msg("finding_field_too_long", '"{field}" has {count, number} characters. Shorten it to {max}.', {
          field,
          count: length,
          max,
        }),
      );
  }
  for (const field of ["parameters", "permissions", "executor"].filter((each) => each in file.values))
    add(
      "field-skipped",
      field,
      msg(
        "finding_field_misplaced",
        '"{field}" is read only from skill.yaml. Move it there to run the skill in Skillyard.',
        { field },
      ),
    );
  // Field names have no spaces, so this is an unindented line of the description.
  for (const field of Object.keys(file.values).filter((each) => /^(use|not|do not|triggers?) /.test(each)))
    add(
      "field-skipped",
      field,
      msg(
        "finding_field_unindented",
        '"{field}" is read as a separate field. If it is part of the description, indent it.',
        { field: excerpt(field) },
      ),
    );
  return findings;
}

/** Other tools parse the frontmatter with no repairs. */
function checkStandardYaml(file: ParsedFile): Finding[] {
  const { frontmatter } = splitInstructions(file.text, file.path);
  const document = parseYaml(frontmatter);
  const [error] = document.errors;
  if (error) {
    const place = { file: file.path, line: lineAt(frontmatter, error.pos[0]) };
    const message = msg("finding_frontmatter_invalid", "The frontmatter is not valid YAML: {detail}.", {
      detail: error.message,
    });
    return report("frontmatter-yaml", place, file.skipped.length === 0 && message);
  }
  const { description } = file.values;
  const isCut =
    typeof description === "string" &&
    description.includes(" #") &&
    document.get("description") !== description;
  const message = msg(
    "finding_description_cut",
    'YAML treats " #" as the start of a comment, which cuts the description short.',
  );
  return report("frontmatter-yaml", locateFieldIn(file, "description"), isCut && message);
}

/** Unknown fields are allowed, so a misspelt `deny` or `timeout_seconds` would silently do nothing. */
function checkFieldNames(file: ParsedFile): Finding[] {
  const skipped = (name: string, message: Message) =>
    report("field-skipped", locateFieldIn(file, name), message);
  const nested = SECTION_FIELDS.flatMap(([section, known]) =>
    Object.keys(isObject(file.values[section]) ? file.values[section] : {})
      .filter((name) => !known.includes(name.toLowerCase()))
      .slice(0, 10)
      .flatMap((name) =>
        skipped(
          name,
          msg("finding_field_unknown", '{section} has no field "{name}". Valid fields: {known}.', {
            section,
            name: excerpt(name),
            known: listOf(known),
          }),
        ),
      ),
  );
  const topLevel = Object.keys(file.values)
    .filter((name) => MISSPELT_FIELD.test(name))
    .flatMap((name) =>
      skipped(
        name,
        msg(
          "finding_field_misspelt",
          '"{name}" has no effect here. Check its spelling, or move it under the right field.',
          { name },
        ),
      ),
    );
  return [...nested, ...topLevel];
}
