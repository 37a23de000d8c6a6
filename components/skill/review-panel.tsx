import Link from "next/link";

import { GateNote } from "@/components/people/gate-note";
import { DecisionForm } from "@/components/ui/decision-form";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/base/wording";
import type { GateView } from "@/lib/kernel/gate";
import type { SkillDetail } from "@/lib/registry/get-skill";
import type { reviewVersion } from "@/lib/registry/review-version";
import type { Action } from "@/lib/web/act";
import { withQuery } from "@/lib/web/search-params";

import { Reach } from "./reach";

export function ReviewPanel({
  skill,
  gate,
  review,
}: {
  skill: SkillDetail;
  gate: GateView;
  review: Action<typeof reviewVersion>;
}) {
  const { id, version, files, versions, manifest, risk } = skill;
  const publisher = versions.find((each) => each.version === version)?.publisher;
  return (
    <div className="space-y-4 rounded-lg border p-4">
      <Notice tone="warn" title={`Version ${version} can't run until it is reviewed.`}>
        <p>
          {publisher} published it, with{" "}
          <Link className="link" href={withQuery(`/skills/${id}`, { version, tab: "files" })}>
            {plural(files.length, "file")} to read
          </Link>
          . <GateNote gate={gate} verb="review" skill={id} />
        </p>
      </Notice>
      {!gate.obstacle && (
        <div className="grid grid-cols-1 gap-6 sm:grid-cols-2">
          <Section title="It asks for">
            <Reach grants={manifest.grants} risk={risk} />
          </Section>
          <DecisionForm
            key={`${id}@${version}`}
            action={review}
            subject={{ skill: id, version }}
            approveLabel="Approve version"
          />
        </div>
      )}
    </div>
  );
}
