import { redirect } from "next/navigation";

import { useT } from "#use-t";
import { pageTitle } from "@/components/language/get-t";
import { RequestResetForm } from "@/components/people/account-forms";
import { PublicPage } from "@/components/shell/public-page";
import { Link } from "@/components/ui/link";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

export const generateMetadata = pageTitle(phrase("Forgot your password?"));

export default function ForgotPasswordPage() {
  const t = useT();
  if (!readSettings().allowsPasswords) redirect("/sign-in");
  return (
    <PublicPage
      title={t("Forgot your password?")}
      lead={t("Enter your email address to get a password reset link.")}
    >
      <RequestResetForm />
      <Link href="/sign-in" className="w-fit text-xs underline">
        {t("Back to sign in")}
      </Link>
    </PublicPage>
  );
}
