import { useT } from "#use-t";
import { pageTitle } from "@/components/language/get-t";
import { SignInByLink } from "@/components/people/sign-in-form";
import { PublicPage } from "@/components/shell/public-page";
import { phrase } from "@/lib/platform/messages/message";

export const generateMetadata = pageTitle(phrase("Sign in"));

export default function SignInByLinkPage() {
  const t = useT();
  return (
    <PublicPage
      title={t("Sign in with a link")}
      lead={t("This link was created with skillyard admin, and works once.")}
    >
      <SignInByLink />
    </PublicPage>
  );
}
