import type { RunView } from "@/lib/features/runs/shared/run-view";
import { startRun } from "@/lib/features/runs/start-run";
import { getTask } from "@/lib/features/runs/tasks/get-task";
import { updateTask } from "@/lib/features/runs/tasks/update-task";
import { newSecret } from "@/lib/platform/ids";
import type { JsonObject } from "@/lib/platform/json/json";
import { execute } from "@/lib/platform/kernel/execute";

import { addPerson } from "./people";
import { nodeSkill, pythonSkill } from "./runs";
import { startWeb } from "./servers";
import { addLiveSkill, work } from "./skills";

const PYTHON_CLIENT = `import json, os, secrets, time, urllib.request, uuid
def get(key):
    return json.load(urllib.request.urlopen(request["url"] + "/data/" + key))
def post(path, body, **headers):
    headers["Content-Type"] = "application/json"
    return json.load(urllib.request.urlopen(urllib.request.Request(request["url"] + path, json.dumps(body).encode(), headers)))
`;
const NODE_CLIENT = `const get = async (key) => (await fetch(input.url + "/data/" + key)).json();
const post = async (path, body, headers) => (await fetch(input.url + path, { method: "POST", body: JSON.stringify(body), headers })).json();
`;

/** A made-up service. A GET answers from `data`, and a POST answers with its body and a new id. */
export async function startBank(data: Record<string, unknown> = {}, { secure = false } = {}) {
  const posts: any[] = [];
  const hooks = { onRequest: async (): Promise<unknown> => null };
  const web = await startWeb({
    secure,
    async answer({ method, path, body, headers }, response) {
      if (method !== "GET")
        posts.push({ path, headers, text: body, ...(body.startsWith("{") && JSON.parse(body)) });
      const posted = {
        ...posts.at(-1),
        headers: undefined,
        text: undefined,
        id: 100 + posts.length,
        ...(path === "/token" && { access_token: `made-up-token-${posts.length}` }),
      };
      await hooks.onRequest();
      response.end(JSON.stringify(method === "GET" ? (data[path.slice(6).split("?")[0]!] ?? null) : posted));
    },
  });
  const operator = await addPerson("operator");
  const add = (skill: typeof pythonSkill, code: string, { permissions, ...fields }: any) =>
    addLiveSkill(
      skill(
        {
          name: `bank-${newSecret().toLowerCase().replace(/\W|_/g, "")}`,
          permissions: {
            hosts: [web.host],
            ...permissions,
            allow: ["http.get", "http.send", ...(permissions?.allow ?? [])],
          },
          ...fields,
        },
        code,
      ),
    );
  const request = async (skill: string, input: JsonObject = {}): Promise<RunView> =>
    work(
      await execute(startRun, operator, { skill, input: { url: web.url, ...input }, taskId: newSecret() }),
    );
  return {
    ...web,
    data,
    posts,
    hooks,
    operator,
    request,
    addPython: (code: string, fields = {}) => add(pythonSkill, PYTHON_CLIENT + code, fields),
    python: async (code: string, fields = {}) =>
      request(await add(pythonSkill, PYTHON_CLIENT + code, fields)),
    node: async (code: string, fields = {}) => request(await add(nodeSkill, NODE_CLIENT + code, fields)),
    setState: ({ taskId }: RunView, state: JsonObject) =>
      execute(updateTask, operator, { id: taskId!, state }),
    stateOf: async ({ taskId }: RunView) => (await execute(getTask, operator, { id: taskId! })).state,
  };
}

/** The effects that a run is asking about, as the start of their content. */
export const askedAbout = (run: RunView) =>
  run.status === "waiting_approval"
    ? run.approval!.preview.effects.map(({ action, detail }) => `${action} ${detail}`)
    : (run.error?.message ?? run.status);

export const variablesOf = (run: RunView) =>
  run.approval!.preview.effects.flatMap(({ fields }) =>
    fields!.flatMap(({ name, variables = [] }) => variables.map(({ kind }) => `${name}: ${kind}`)),
  );
