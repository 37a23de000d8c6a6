import { getT, pageTitle } from "@/components/language/get-t";
import { PublicPage } from "@/components/shell/public-page";
import { phrase } from "@/lib/platform/messages/message";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Connect an app"));

/** Where `skillyard login` sends the browser once it has the answer. */
export default async function DonePage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const { denied } = await readQuery(searchParams);
  return (
    <PublicPage
      title={denied ? t("The app was not connected") : t("Access allowed")}
      lead={t("You can close this tab and return to your terminal.")}
    />
  );
}
