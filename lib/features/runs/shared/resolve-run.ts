import { prepareAnyInput } from "@/lib/engine/thread/large-json";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Context } from "@/lib/platform/kernel/operation";

import { withUploadedFolders } from "../file-links/shared/uploaded-folders";
import { withTaskFiles } from "../internal/run-files";
import type { RunRequest } from "../lifecycle/create-run";
import { forSnippet } from "../snippets/shared/snippet-version";
import { openTask } from "../tasks/shared/open-task";
import { chooseVersion, followRedirects } from "./choose-version";
import type { Redirect } from "./stored-fields";

interface RawRequest {
  skill: string;
  input: JsonObject;
  dryRun: boolean;
  isSnippet?: boolean;
  taskId?: string | null;
  workspace?: boolean;
}

/** Chooses the version that a request runs, and maps the input to that version. */
export async function resolveRunRequest(
  { skill, input: given, dryRun, isSnippet, taskId, workspace }: RawRequest,
  context: Pick<Context, "authorize" | "person"> & { tx: Db },
): Promise<RunRequest> {
  const { tx, person } = context;
  if (taskId) await openTask(tx, person.id, taskId, { reopen: !dryRun });
  const inputFor = async (version: StoredVersion, redirects: Redirect[]) => {
    const schema = redirects[0]?.schema ?? manifestOf(version).inputSchema;
    const withFolders = await withUploadedFolders(tx, person, schema, given);
    return followRedirects(
      redirects,
      await withTaskFiles(
        tx,
        person,
        taskId,
        schema,
        withFolders,
        workspace ? { namespace: version.skill.namespace, dryRun } : undefined,
      ),
    );
  };
  const fits = (canary: StoredVersion, redirects: Redirect[]) =>
    inputFor(canary, redirects)
      .then(({ input }) => prepareAnyInput(manifestOf(canary).inputSchema, input))
      .then(Boolean, () => false);
  const { redirects, ...choice } = await chooseVersion({ skill, taskId, isSnippet, fits }, context);
  if (isSnippet) choice.version = forSnippet(choice.version, given);
  return { ...choice, ...(await inputFor(choice.version, redirects)), dryRun, taskId, workspace };
}
