import { useT } from "#use-t";
import { PublicPage } from "@/components/shell/public-page";
import { ButtonLink } from "@/components/ui/button";

export default function InvalidInvitation() {
  const t = useT();
  return (
    <PublicPage
      title={t("This link is no longer valid")}
      lead={t(
        "The invitation has been used, has expired or was withdrawn. Ask an admin for a new one. If there is no admin yet, the server prints a new link each time it starts.",
      )}
    >
      <ButtonLink href="/sign-in">{t("Sign in")}</ButtonLink>
    </PublicPage>
  );
}
