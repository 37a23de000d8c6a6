import { useT } from "#use-t";
import { Link } from "@/components/ui/link";
import { readSettings } from "@/lib/platform/settings/settings";

import { SignInForm, SsoButton } from "./sign-in-form";

/** The ways to sign in that this server offers. `next` is the path to open afterwards. */
export function SignInOptions({ next }: { next: string }) {
  const t = useT();
  const { issuer, allowsPasswords } = readSettings();
  return (
    <>
      {issuer && <SsoButton name={issuer.name} next={next} />}
      {allowsPasswords && (
        <>
          <SignInForm next={next} />
          <Link href="/forgot-password" className="w-fit text-xs underline">
            {t("Forgot your password?")}
          </Link>
        </>
      )}
    </>
  );
}
