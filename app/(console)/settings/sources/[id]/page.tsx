import { getT, pageTitle } from "@/components/language/get-t";
import { Results } from "@/components/publish/results";
import { RemoveSourceDialog, SourceDialog } from "@/components/source/source-dialogs";
import { describeSchedule, isBusy, SourceStatus } from "@/components/source/source-status";
import { ActionButton } from "@/components/ui/action-button";
import { DisabledButton } from "@/components/ui/button";
import { CopyBlock, CopyId } from "@/components/ui/copy";
import { Empty, DetailList, Page, Section, WithAside } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { getSource } from "@/lib/features/registry/sources/get-source";
import { can } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { requestSyncAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Source"));

export default async function SourcePage({ params }: { params: Promise<{ id: string }> }) {
  const t = await getT();
  const [person, { id }] = await Promise.all([currentPerson(), params]);
  const { results, goneUpstream, ...source } = await load(getSource, { id });
  const { namespace, commit, syncedAt, error, cannotChange } = source;
  const details = {
    [t("Namespace")]: namespace,
    [t("Branch, tag or commit")]: source.kind === "git" && (source.ref ?? t("Default branch")),
    [t("Subfolder")]: source.path,
    [t("Access token")]: source.hasToken && t("Stored"),
    [t("Owner")]: source.owner,
    [t("Sync frequency")]: t(describeSchedule(source.everyMinutes)),
    [t("Last sync")]: syncedAt && <Time at={syncedAt} />,
    [t("Commit")]: commit && <CopyId id={commit}>{commit.slice(0, 7)}</CopyId>,
  };
  const aside = (
    <>
      <DetailList details={details} />
      <Section title={t("Sync from CI")} aside={t("Requires a publisher's token")}>
        {/* oxlint-disable-next-line skillyard/no-inline-text -- A command. */}
        <CopyBlock text={`skillyard sync ${id}`} />
      </Section>
      {cannotChange ? (
        <DisabledButton reason={cannotChange}>{t("Edit")}</DisabledButton>
      ) : (
        <div className="flex gap-2">
          <SourceDialog source={source} />
          <RemoveSourceDialog id={id} />
        </div>
      )}
    </>
  );
  return (
    <Page
      title={source.location}
      parent={{ label: t("Sources"), href: "/settings/sources" }}
      status={<SourceStatus source={source} />}
      actions={
        can(person, "skills.publish", namespace) && (
          <ActionButton variant="primary" action={requestSyncAction} input={{ id }}>
            {t("Sync now")}
          </ActionButton>
        )
      }
    >
      <WithAside aside={aside}>
        {error && (
          <Notice tone="bad" title={t("The last sync failed.")}>
            {error}
          </Notice>
        )}
        {goneUpstream.length > 0 && (
          <Notice
            tone="warn"
            title={t("These skills were deleted or renamed in the source, but are still in the catalog")}
          >
            <p className="flex flex-wrap gap-x-4">
              {goneUpstream.map((skill) => (
                <TextLink key={skill} href={skillPageUrl(skill, "manage")}>
                  {skill}
                </TextLink>
              ))}
            </p>
          </Notice>
        )}
        {results.length > 0 ? (
          <Results title={t("Latest sync results")} results={results} />
        ) : (
          !error && (
            <Empty title={t("Not synced yet")}>
              {t("A worker will start the sync within a few seconds.")}
            </Empty>
          )
        )}
      </WithAside>
      {isBusy(source) && <LiveRefresh seconds={1} />}
    </Page>
  );
}
