import { redirect } from "next/navigation";

import { SignInForm } from "@/components/people/sign-in-form";
import { Doorway } from "@/components/shell/doorway";
import { currentActor } from "@/lib/web/load";
import { ownAddress, readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }) {
  const next = ownAddress((await readQuery(searchParams)).next);
  if ((await currentActor()).kind === "person") redirect(next);
  return (
    <Doorway title="Sign in">
      <SignInForm next={next} />
      <p className="text-xs text-muted">
        No account? Ask an admin for an invitation link. On a new server, the link for the first admin is in
        the terminal where it was started.
      </p>
    </Doorway>
  );
}
