import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { CollectionDetail } from "@/lib/features/registry/collections/get-collection";
import type { ContextSize } from "@/lib/features/registry/shared/context-size";
import { withQuery } from "@/lib/surfaces/web/search-params";

type Member = CollectionDetail["installs" | "leftOut"][number];

export function MemberTable({
  members,
  contextBySkill,
}: { members: Member[] } & Pick<CollectionDetail, "contextBySkill">) {
  const t = useT();
  return (
    <Table
      alignTop
      rows={members}
      rowKey={({ skillId }) => skillId}
      columns={[
        { heading: t("Skill"), grows: true, cell: (member) => <Summary member={member} /> },
        {
          heading: t("Context tokens"),
          numeric: true,
          secondary: true,
          cell: ({ skillId }) => <Context size={contextBySkill[skillId]} />,
        },
        { heading: t("Version"), cell: (member) => <Version member={member} /> },
      ]}
      empty={
        <Empty title={t("No skills yet")}>
          {t("A publisher can add skills by editing this collection.")}
        </Empty>
      }
    />
  );
}

function Summary({ member }: { member: Member }) {
  const t = useT();
  const { skillId, name, pin, neededBy } = member;
  const installed = "version" in member ? member : null;
  const href = withQuery(`/skills/${skillId}`, { version: pin ? installed?.version : undefined });
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {name && <TitleLink href={href}>{revealHidden(name)}</TitleLink>}
        <span className={name ? "text-xs text-muted" : "font-medium"}>{skillId}</span>
        {installed?.deprecated && <Badge tone="warn">{t("Deprecated")}</Badge>}
      </div>
      {installed && <p className="line-clamp-2 text-muted">{installed.description}</p>}
      {"reason" in member && <p className="text-warn">{member.reason}</p>}
      {installed?.pinProblem && (
        <p className="text-warn">
          {t("{problem} The live version is installed instead.", { problem: installed.pinProblem })}
        </p>
      )}
      {neededBy && <p className="text-xs text-muted">{t("Needed by {skill}", { skill: neededBy })}</p>}
    </div>
  );
}

function Context({ size }: { size?: ContextSize }) {
  const t = useT();
  if (!size) return null;
  return (
    <>
      <p className="text-xs">{t("{count, number} always", { count: size.always })}</p>
      <p className="text-xs text-muted">{t("{count, number} when used", { count: size.onUse })}</p>
    </>
  );
}

function Version({ member }: { member: Member }) {
  const t = useT();
  if ("reason" in member) return <Badge tone="warn">{t("Left out")}</Badge>;
  const { version, pin, pinProblem } = member;
  return (
    <>
      <p className="font-mono text-xs">{version}</p>
      <p className="text-xs text-muted">
        {!pin || pinProblem ? t("Live") : pin === version ? t("Pinned") : t("Label: {label}", { label: pin })}
      </p>
    </>
  );
}
