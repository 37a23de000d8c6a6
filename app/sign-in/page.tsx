import { redirect } from "next/navigation";

import { getT, pageTitle } from "@/components/language/get-t";
import { DemoSignIn, SignInForm } from "@/components/people/sign-in-form";
import { SignInOptions } from "@/components/people/sign-in-options";
import { PublicPage } from "@/components/shell/public-page";
import { Notice } from "@/components/ui/notice";
import { ISSUER_REFUSALS } from "@/lib/features/identity/shared/issuer-refusals";
import { CLOSED_MESSAGE, isClosed } from "@/lib/platform/kernel/closed";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { readDemo } from "@/lib/surfaces/web/demo";
import { currentActor } from "@/lib/surfaces/web/load";
import { readQuery, safeRedirectPath, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Sign in"));

const REASONS = new Map(Object.entries(ISSUER_REFUSALS));
const FAILED = phrase(
  "Single sign-on failed. Try again. If it keeps failing, check the server log for the cause.",
);

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const next = safeRedirectPath(query.next);
  const { issuer } = readSettings();
  if (readDemo())
    return (
      <PublicPage title={t("Try the demo")} lead={t("Choose a role. You can switch at any time.")}>
        <DemoSignIn next={next} />
        <details className="space-y-4">
          <summary className="text-muted">{t("Sign in as someone you invited")}</summary>
          <SignInForm next={next} />
        </details>
      </PublicPage>
    );
  if ((await currentActor()).kind === "person") redirect(next);
  const closed = await isClosed();
  // A closed instance refuses non-admins with the code for an unknown user, whose message would mislead here.
  const error = closed && query.error === "forbidden" ? undefined : query.error;
  return (
    <PublicPage title={t("Sign in")}>
      {closed && (
        <Notice tone="warn" title={t(CLOSED_MESSAGE)}>
          {t("Only instance admins can sign in.")}
        </Notice>
      )}
      {issuer && error && <Notice tone="bad" title={t(REASONS.get(error) ?? FAILED)} />}
      <SignInOptions next={next} />
      <p className="text-xs text-muted">
        {t(
          "No account? Ask an admin for an invitation. On a new server, find the link for the first admin in the terminal where you started Skillyard.",
        )}
      </p>
    </PublicPage>
  );
}
