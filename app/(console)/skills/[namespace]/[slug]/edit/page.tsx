import { redirect } from "next/navigation";

import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { withQuery } from "@/lib/surfaces/web/search-params";

/** Skills are edited in drafts. This keeps bookmarks working. */
export default async function EditPage(props: SkillPageProps) {
  const { id, query } = await readReference(props);
  redirect(withQuery("/drafts/new", { skill: id, version: query.version, file: query.file }));
}
