import { getT, pageTitle } from "@/components/language/get-t";
import { ConsentForm } from "@/components/people/consent-form";
import { RedirectNotice } from "@/components/people/redirect-notice";
import { PublicPage } from "@/components/shell/public-page";
import { buttonClass } from "@/components/ui/button";
import { getAuthorizationRequest } from "@/lib/features/identity/oauth/get-authorization-request";
import { isClosed } from "@/lib/platform/kernel/closed";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, loadFiltered } from "@/lib/surfaces/web/load";
import type { SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Connect an app"));

export default async function ConsentPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  // The sign-in page explains a closed instance.
  if (await isClosed()) await currentPerson();
  const pairs = Object.entries(await searchParams).flatMap(([name, values = []]) =>
    [values].flat().map((value) => [name, value]),
  );
  const query = new URLSearchParams(pairs).toString();
  const request = await loadFiltered(getAuthorizationRequest, { query });
  if ("code" in request) return <PublicPage title={t("This app can't be connected")} lead={request.detail} />;

  const { name, redirect, widestScope, flaw, refusalUrl } = request;
  // Anyone can register an address, so nobody is sent to it without a click.
  if (flaw)
    return (
      <PublicPage
        title={t("This app can't be connected")}
        lead={t("The app sent an invalid request. Update the app, or send this error to its developer.")}
      >
        <code className="rounded-lg border px-3.5 py-2.5 text-xs wrap-anywhere">{flaw}</code>
        <RedirectNotice {...redirect} />
        <a href={refusalUrl} className={buttonClass({})}>
          {t("Return to the app")}
        </a>
      </PublicPage>
    );

  const person = await currentPerson();
  return (
    <PublicPage
      title={t("Connect an app")}
      lead={t(
        "An app wants to use Skillyard as you ({email}). Continue only if you just started this yourself.",
        { email: person.email },
      )}
    >
      <div className="space-y-2">
        <div className="rounded-lg border px-3.5 py-2.5">
          <p className="overflow-hidden font-medium wrap-anywhere" dir="auto">
            {name}
          </p>
          <p className="text-xs text-muted">{t("The app chose this name. Skillyard hasn't verified it.")}</p>
        </div>
        <RedirectNotice {...redirect} />
      </div>
      <ConsentForm
        query={query}
        widestScope={widestScope}
        namespaces={[...person.rolesByNamespace.keys()]}
        refusalUrl={refusalUrl}
      />
    </PublicPage>
  );
}
