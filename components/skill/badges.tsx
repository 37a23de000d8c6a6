import { BookOpen, Code, MessageSquareText, Workflow } from "lucide-react";

import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { SkillKind } from "@/lib/engine/bundle/manifest/kind";
import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import type { VersionStatus } from "@/lib/features/registry/shared/versions";

import { KIND_LABELS, RISK_LABELS, VERSION_STATUS_LABELS } from "./labels";

const KIND_ICONS = { instructions: BookOpen, code: Code, prompt: MessageSquareText, chain: Workflow };

export function KindBadge({ kind }: { kind: SkillKind }) {
  const t = useT();
  const Icon = KIND_ICONS[kind];
  return (
    <Badge>
      <Icon className="size-3" />
      {t(KIND_LABELS[kind])}
    </Badge>
  );
}

const RISK_TONES: Record<Risk, Tone> = { low: "neutral", medium: "warn", high: "bad" };

export function RiskBadge({ risk }: { risk: Risk }) {
  const t = useT();
  return <Badge tone={RISK_TONES[risk]}>{t(RISK_LABELS[risk])}</Badge>;
}

const STATUS_TONES: Record<VersionStatus | "unchanged", Tone> = {
  live: "good",
  canary: "accent",
  held: "accent",
  in_review: "warn",
  superseded: "neutral",
  unchanged: "neutral",
  rejected: "bad",
  yanked: "bad",
  withdrawn: "neutral",
};

export function VersionBadge({ status }: { status: keyof typeof STATUS_TONES }) {
  const t = useT();
  return <Badge tone={STATUS_TONES[status]}>{t(VERSION_STATUS_LABELS[status])}</Badge>;
}

/** The version's status, unless the whole skill is archived or deprecated. */
export function SkillStatusBadge({ skill: { archived, deprecated, status } }: { skill: SkillDetail }) {
  const t = useT();
  if (archived) return <Badge>{t("Archived")}</Badge>;
  return deprecated && status === "live" ? (
    <Badge tone="warn">{t("Deprecated")}</Badge>
  ) : (
    <VersionBadge status={status} />
  );
}
