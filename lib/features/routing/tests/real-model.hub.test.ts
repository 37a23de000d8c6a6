import { expect, test } from "vitest";

import { dot } from "@/lib/engine/matching/meaning";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { fetchThroughProxy } from "@/lib/platform/network/proxy";
import { readSettings } from "@/lib/platform/settings/settings";
import { newFolder } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { NOT_FOR_CASES } from "@/lib/testing/not-for-cases";
import { addPerson } from "@/lib/testing/people";
import { setEnv } from "@/lib/testing/servers";
import { publish } from "@/lib/testing/skills";

import { embedSkills } from "../jobs/embed-skills";
import { installModel } from "../jobs/install-model";
import { getRoutingStatus } from "../local-model/get-routing-status";
import { setLocalModel } from "../local-model/set-local-model";
import { routeRequest } from "../route-request";
import { currentEmbedder } from "../shared/embedder";

withDatabase();

test("the real model installs, agrees with PyTorch, and routes by meaning across languages", async ({
  skip,
  task,
}) => {
  const config = `${readSettings().modelHub}/ibm-granite/granite-embedding-97m-multilingual-r2/resolve/main/config.json`;
  const answer = await fetchThroughProxy(config, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
  if (!answer?.ok) {
    console.warn(`Skipped, because the model hub can't be reached: ${task.name}`);
    skip();
  }
  setEnv("SKILLYARD_HOME", newFolder());
  const admin = await addPerson("admin");
  const add = (name: string, description: string) => publish(admin, echoSkill({ name, description }));
  const route = (request: string) => execute(routeRequest, admin, { request });
  const status = () => execute(getRoutingStatus, admin, {});
  const turn = (enabled: boolean) => execute(setLocalModel, admin, { enabled });
  await add("invoice-chaser", "Emails a customer about an overdue invoice.");
  await add("请假申请", "填写并提交员工的请假申请单。");
  for (const { name, description, line } of NOT_FOR_CASES.flat()) await add(name, `${description} ${line}`);
  const unworded = ["I want a few days off next week", "客户拖着不给钱，催一下"];
  for (const request of unworded) expect((await route(request)).outcome).not.toBe("match");

  await turn(true);
  await runJob(installModel);
  expect(await status()).toMatchObject({ stage: "indexing", embedded: 0, total: 8 });
  await runJob(embedSkills);
  expect(await status()).toMatchObject({ stage: "ready", embedded: 8 });

  for (const [at, name] of ["请假申请", "invoice-chaser"].entries())
    expect(await route(unworded[at]!)).toMatchObject({
      decidedBy: "embeddings",
      candidates: { 0: { name } },
    });
  for (const { name, requests } of NOT_FOR_CASES.flat())
    for (const request of requests)
      expect({ request, ...(await route(request)) }).toMatchObject({
        request,
        outcome: "match",
        candidates: { 0: { name } },
      });
  expect((await route("what is the capital of Peru?")).outcome).toBe("none");

  // The expected value is what Sentence Transformers gives, with the unrounded weights.
  const texts = ["Merge these PDF files", "把这几个文件合并成一个"];
  const [first, second] = await (await currentEmbedder())!.embed(texts, new AbortController().signal);
  expect(Math.abs(dot(first!, second!) - 0.874)).toBeLessThan(0.01);
  await turn(false);
  expect((await route(unworded[0]!)).decidedBy).toBe("words");
}, 600_000);
