import { getT, pageTitle } from "@/components/language/get-t";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty, List, Page, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { getRestore } from "@/lib/features/system/backup/get-restore";
import { phrase } from "@/lib/platform/messages/message";
import { reopenInstanceAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Reopen Skillyard"));

export default async function ReopenPage() {
  const t = await getT();
  const { restore } = await load(getRestore, {});
  if (!restore)
    return (
      <Page narrow title={t("Reopen Skillyard")}>
        <Empty
          title={t("Skillyard is open")}
          action={<ButtonLink href="/">{t("Go to Overview")}</ButtonLink>}
        >
          {t("Everyone can sign in, and skills can run.")}
        </Empty>
      </Page>
    );
  return (
    <Page
      narrow
      title={t("Reopen Skillyard")}
      lead={
        <>
          {t.rich(
            "The backup {name} was taken on {time}. Anything that was revoked, disabled, yanked or changed since then has returned to its earlier state.",
            { name: restore.name, time: <Time at={new Date(restore.takenAt)} exact /> },
          )}
        </>
      }
      actions={
        <ConfirmDialog
          trigger={t("Reopen")}
          title={t("Reopen Skillyard?")}
          submit={t("Reopen Skillyard")}
          description={t(
            "Every account, token, share link and skill in the backup will work again. Reopen only after you have gone through the checklist.",
          )}
          action={reopenInstanceAction}
          input={{}}
        />
      }
    >
      <Section title={t("Checklist")}>
        <List>
          {restore.checks.map(({ subject, advice, link }) => (
            <li key={subject} className="px-3 py-2.5">
              <Link className="font-medium link" href={link}>
                {subject}
              </Link>
              <p className="text-muted">{advice}</p>
            </li>
          ))}
        </List>
      </Section>
    </Page>
  );
}
