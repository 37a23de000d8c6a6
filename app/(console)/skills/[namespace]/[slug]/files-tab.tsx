import { useT } from "#use-t";
import { FileBrowser } from "@/components/skill/file-browser";
import { Empty } from "@/components/ui/layout";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import { getFile } from "@/lib/features/registry/catalog/get-file";
import { can } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

import { FindingsSection } from "./findings-section";
import { fileLinker, type SectionProps, type TabSections } from "./section";

export const FILES_SECTIONS: TabSections<"files"> = {
  files: { label: phrase("Files"), count: ({ skill }) => skill.files.length, Content: Files },
  findings: {
    label: phrase("Findings"),
    count: ({ skill }) => skill.findings.length || undefined,
    Content: Findings,
  },
};

async function Files(props: SectionProps) {
  const { skill, person, query } = props;
  if (skill.cannotRead) return <Unreadable reason={skill.cannotRead} />;
  const first = (skill.files.find((file) => isSkillFile(file.path)) ?? skill.files[0]!).path;
  const part = /^[1-9]\d{0,3}$/.test(query.part ?? "") ? Number(query.part) : 1;
  const open = await load(getFile, {
    skill: skill.id,
    version: skill.version,
    path: query.file ?? first,
    part,
  });
  return (
    <FileBrowser
      skill={skill}
      open={open}
      part={part}
      isPreview={query.view === "preview"}
      hrefOfFile={fileLinker(props)}
      mayPublish={can(person, "skills.publish", skill.namespace)}
    />
  );
}

function Findings(props: SectionProps) {
  const { skill } = props;
  if (skill.cannotRead) return <Unreadable reason={skill.cannotRead} />;
  return <FindingsSection skill={skill} hrefOfFile={fileLinker(props)} />;
}

function Unreadable({ reason }: { reason: string }) {
  const t = useT();
  return <Empty title={t("You can't view this skill's files")}>{reason}</Empty>;
}
