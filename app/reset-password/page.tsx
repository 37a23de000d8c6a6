import { useT } from "#use-t";
import { pageTitle } from "@/components/language/get-t";
import { ResetForm } from "@/components/people/account-forms";
import { PublicPage } from "@/components/shell/public-page";
import { Link } from "@/components/ui/link";
import { phrase } from "@/lib/platform/messages/message";

export const generateMetadata = pageTitle(phrase("Choose a new password"));

export default function ResetPasswordPage() {
  const t = useT();
  return (
    <PublicPage title={t("Choose a new password")} lead={t("You'll be signed out of all other browsers.")}>
      <ResetForm />
      <Link href="/forgot-password" className="w-fit text-xs underline">
        {t("Request a new link")}
      </Link>
    </PublicPage>
  );
}
