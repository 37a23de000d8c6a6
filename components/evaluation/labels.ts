import type { T } from "@/components/language/console-translator";
import type { EvaluationCase, Expectation, ExpectationType } from "@/lib/engine/evaluation/cases";
import type { Side } from "@/lib/engine/evaluation/rounds";
import type { EvaluationView } from "@/lib/features/evaluations/shared/evaluation-view";
import { type Message, phrase } from "@/lib/platform/messages/message";

export const EXPECTATION_LABELS: Record<ExpectationType, Message> = {
  model: phrase("Judged by the model"),
  contains: phrase("Contains text"),
  not_contains: phrase("Doesn't contain text"),
  equals: phrase("Is exactly this text"),
  regex: phrase("Matches a regular expression"),
  not_regex: phrase("Doesn't match a regular expression"),
  json: phrase("Is valid JSON"),
  max_length: phrase("Has a maximum length"),
};

export function describeExpectation(t: T, { type, value }: Expectation): string {
  switch (type) {
    case "model":
      return value;
    case "contains":
      return t("Contains “{value}”", { value });
    case "not_contains":
      return t("Doesn't contain “{value}”", { value });
    case "equals":
      return t("Is exactly “{value}”", { value });
    case "regex":
      return t("Matches /{value}/", { value });
    case "not_regex":
      return t("Doesn't match /{value}/", { value });
    case "json":
      return t("Is valid JSON");
    case "max_length":
      return t("Has at most {max, plural, one {# character} other {# characters}}", { max: Number(value) });
  }
}

export function sideLabel(t: T, { version, liveVersion }: EvaluationView, side: Side): string {
  if (side === "baseline") return t("Without the skill");
  if (side === "live") return t("Live version {version}", { version: liveVersion! });
  return version ? t("Version {version}", { version }) : t("Draft");
}

export function formatScore(t: T, score: number): string {
  return t("{score, number, percent}", { score });
}

export function caseTitle({ name, prompt }: EvaluationCase): string {
  return name || prompt.slice(0, 300).toWellFormed();
}
