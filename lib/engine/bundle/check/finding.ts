import { z } from "zod";

import { verbatimText } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";
import { inEnglish, type Translator } from "@/lib/platform/messages/translator";

import { type RuleName, type Severity, RULES } from "./rules";

/** As `versions.findings` stores them. Old rows are never rewritten, so a new field must be optional or have a default. */
export const storedFindings = z.array(
  z.object({
    rule: z.enum(Object.keys(RULES) as RuleName[]),
    file: z.string(),
    /** Null if the finding is about the whole file. */
    line: z.number().nullable(),
    message: storedMessage,
    /** Stays the same across versions while the flagged text does. Advice has none, nor do findings from 0.1.0. */
    fingerprint: z.string().optional(),
  }),
);

/** `evidence` is the flagged text. It goes into the fingerprint, and is never stored. */
export type Finding = z.output<typeof storedFindings>[number] & { evidence?: string };
/** A finding with its rule's title and advice, worded for one reader. */
export interface DescribedFinding extends Omit<Finding, "message"> {
  message: string;
  severity: Severity;
  title: string;
  fix: string;
  /** The imports that an `undeclared-dependency` finding is about. */
  missingImports?: MissingImport[];
}

export interface MissingImport {
  ecosystem: "python" | "npm";
  name: string;
}

/** The imports that an `undeclared-dependency` finding is about. Only older findings name several. */
export function missingImportsOf({ rule, message }: Finding): MissingImport[] {
  if (rule !== "undeclared-dependency") return [];
  // Findings that were stored as finished English have no other record of the names.
  const [, oldNames, oldList] =
    /^It imports (.+), which no (\S+) lists\.$/.exec(verbatimText(message) ?? "") ?? [];
  const { name: names = oldNames, list = oldList } = (message.params ?? {}) as Partial<
    Record<string, string>
  >;
  return (
    names?.split(", ").map((name) => ({ ecosystem: list === "package.json" ? "npm" : "python", name })) ?? []
  );
}

export function mostSevereFirst<Found extends Pick<Finding, "rule">>(findings: Found[]): Found[] {
  const order = Object.keys(RULES);
  return findings.toSorted((a, b) => order.indexOf(a.rule) - order.indexOf(b.rule));
}

/** The most severe first, without muted advice. */
export function toDescribedFindings(
  findings: Finding[],
  muted: string[] = [],
  t: Translator = inEnglish,
): DescribedFinding[] {
  return mostSevereFirst(findings)
    .filter(({ rule }) => RULES[rule].severity !== "advice" || !muted.includes(rule))
    .map((finding) => {
      const { severity, title, fix } = RULES[finding.rule];
      const missingImports = missingImportsOf(finding);
      return {
        ...finding,
        message: t(finding.message),
        severity,
        title: t(title),
        fix: t(fix),
        ...(missingImports.length > 0 && { missingImports }),
      };
    });
}

export function isSevere({ rule }: Pick<Finding, "rule">): boolean {
  return RULES[rule].severity === "severe";
}
