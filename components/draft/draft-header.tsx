"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { revealHidden } from "@/components/ui/format";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { deleteDraftAction, publishDraftAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { useDraft } from "./draft-context";

export function DraftTitle() {
  return revealHidden(useDraft().draft.name);
}

export function DraftActions({ offersPublish, children }: { offersPublish: boolean; children: ReactNode }) {
  const t = useT();
  const router = useRouter();
  const { draft } = useDraft();
  return (
    <>
      {draft.status === "draft" && (
        <FormDialog
          trigger={t("Delete draft")}
          look={{ variant: "quiet" }}
          description={t("The draft and its changes will be deleted. This can't be undone.")}
          action={deleteDraftAction}
          toInput={() => ({ id: draft.id })}
          submit={t("Delete draft")}
          variant="danger"
          onDone={() => router.replace("/drafts")}
        />
      )}
      {children}
      {offersPublish && draft.canPublish && (
        <Dialog trigger={t("Publish")} variant="primary" title={t("Publish draft")}>
          {() => <PublishForm />}
        </Dialog>
      )}
    </>
  );
}

function PublishForm() {
  const t = useT();
  const router = useRouter();
  const { draft, session } = useDraft();
  // What was on the page when the dialog opened is published. The server refuses if anything has changed since.
  const [seen] = useState(session.state);
  async function publish(options: { changelog: string; hold: boolean }) {
    await session.sync();
    const { problem, changedElsewhere } = session.state;
    if (problem) return { ok: false as const, problem };
    // The last of the user's own typing may have been saved since.
    const { digest } = (changedElsewhere === seen.changedElsewhere ? session.state : seen).draft;
    return publishDraftAction({ ...options, id: draft.id, digest });
  }
  return (
    <ActionForm
      action={publish}
      toInput={(values) => ({ changelog: values.text("changelog"), hold: values.checked("hold") })}
      fields={["changelog"]}
      submit={draft.skill ? t("Publish new version") : t("Publish skill")}
      onDone={({ skill, version, status }) =>
        router.push(
          status === "held"
            ? skillPageUrl(skill, "versions", { version })
            : withQuery(`/skills/${skill}`, { version }),
        )
      }
    >
      <TextField label={t("Change summary")} name="changelog" hint={t("Shown in the changelog.")} />
      <Checkbox
        name="hold"
        defaultChecked={draft.isBaseHeld}
        label={t("Hold")}
        hint={t(
          "Publish the version without making it live, so that you can start a canary or release it later.",
        )}
      />
    </ActionForm>
  );
}

/** What has happened to the draft's skill since the draft was started. */
export function DraftNotices() {
  const t = useT();
  const router = useRouter();
  const { draft, session } = useDraft();
  const update = useAction(
    () => session.change("/update", { method: "POST" }),
    () => router.refresh(),
  );
  const { published, overtakenBy: version, omittedVersion } = draft;
  if (published)
    return (
      <Notice tone="good">
        <p>
          {t.rich("This draft was published as <link>{version}</link>.", {
            version: `${published.skill}@${published.version}`,
            link: (text) => (
              <TextLink href={withQuery(`/skills/${published.skill}`, { version: published.version })}>
                {text}
              </TextLink>
            ),
          })}
        </p>
      </Notice>
    );
  if (omittedVersion)
    return (
      <Notice
        tone="warn"
        title={t("This draft doesn't include the changes of version {version}, which is held and not live.", {
          version: omittedVersion,
        })}
      >
        <p>
          {t.rich("To build on those changes, <link>start a draft from version {version}</link>.", {
            version: omittedVersion,
            link: (text) => (
              <TextLink href={withQuery("/drafts/new", { skill: draft.skill!, version: omittedVersion })}>
                {text}
              </TextLink>
            ),
          })}
        </p>
      </Notice>
    );
  if (draft.isBaseHeld && !version)
    return (
      <Notice
        tone="warn"
        title={t("This draft includes the changes of version {version}, which is held and not live.", {
          version: draft.baseVersion!,
        })}
      />
    );
  if (draft.isBaseInReview && !version)
    return (
      <Notice
        tone="warn"
        title={t("This draft includes the changes of version {version}, which is in review and not live.", {
          version: draft.baseVersion!,
        })}
      />
    );
  return (
    version && (
      <Notice tone="warn" title={t("The skill is now at version {version}.", { version })}>
        <p>
          {t(
            "Update the draft before it is published. Your edits are kept, and you decide wherever both changed the same lines.",
          )}
        </p>
        {update.problem && (
          <p role="alert" className="text-bad">
            {update.problem.detail}
          </p>
        )}
        <Button small pending={update.pending} onClick={() => update.call(null)}>
          {t("Update draft")}
        </Button>
      </Notice>
    )
  );
}
