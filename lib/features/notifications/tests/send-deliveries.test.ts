import { describe, expect, test } from "vitest";

import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { runJob, runJobsUntil } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, sql, withDatabase } from "@/lib/testing/database";
import {
  addWebhook,
  deliver,
  deliveries,
  setSendTimeout,
  skipTheWait,
  tell,
} from "@/lib/testing/notifications";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { startProxy } from "@/lib/testing/proxy";
import { startMail } from "@/lib/testing/servers";
import { noticesTo } from "@/lib/testing/skills";

import { pruneDeliveries } from "../jobs/prune-deliveries";
import { sendDeliveries } from "../jobs/send-deliveries";
import { listDeliveries } from "../list-deliveries";
import { removeReceiver } from "../remove-receiver";
import { retryDelivery } from "../retry-delivery";
import { setMailServer } from "../set-mail-server";

withDatabase();

const secondsToWait = async () =>
  Number((await sql("SELECT extract(epoch FROM due_at - now()) AS left FROM deliveries"))[0].left);

describe("a chat service's rate limit", () => {
  const letTimePass = (interval: string) =>
    sql(
      `UPDATE receivers SET posted_at = ARRAY(SELECT at - $1::interval FROM unnest(posted_at) AS at), paused_until = paused_until - $1`,
      interval,
    );

  test("holds across workers, and a delivery that waits for it keeps its attempts", async () => {
    const { received } = await addWebhook(
      { format: "dingtalk" },
      { secure: false, answer: (_, response) => response.end('{"errcode":0}') },
    );
    for (let n = 0; n < 23; n++) await tell();
    await Promise.all([deliver(), deliver()]);
    await deliver();
    expect(received).toHaveLength(20);
    expect(await deliveries({ status: "pending" })).toMatchObject(
      Array(3).fill({ attempts: 0, cause: null }),
    );
    await letTimePass("62 seconds");
    await deliver();
    expect(await deliveries({ status: "sent" })).toHaveLength(23);
  });

  test("is shared by the webhooks that have one bot's address, and by no others", async () => {
    const { received, url } = await addWebhook(
      { format: "dingtalk" },
      { secure: false, answer: (_, response) => response.end('{"errcode":0}') },
    );
    for (const name of ["Sales", "Support"])
      await addWebhook({ name, format: "dingtalk", url: `${url}/shared` });
    for (let n = 0; n < 11; n++) await tell();
    await deliver();
    expect(received).toHaveLength(11 + 20);
    expect(await deliveries({ status: "pending" })).toHaveLength(2);
  });

  test("pauses every delivery once the service blocks the bot, and no longer than the block", async () => {
    let errcode = 45009;
    const { bodies } = await addWebhook(
      { format: "wecom" },
      { answer: (_, response) => response.end(JSON.stringify({ errcode })) },
    );
    await tell();
    await tell();
    await deliver();
    expect(bodies()).toEqual([
      { msgtype: "text", text: { content: expect.stringContaining("Open in Skillyard") } },
    ]);
    errcode = 0;
    await letTimePass("60 seconds");
    await sql("UPDATE deliveries SET due_at = due_at - interval '60 seconds'");
    await deliver();
    expect(await deliveries({ status: "sent" })).toHaveLength(2);
  });
});

describe("a delivery", () => {
  test("goes through the proxy", async () => {
    const [{ host }, { asked }] = [await addWebhook(), await startProxy()];
    await tell();
    await deliver();
    expect([asked, await deliveries()]).toMatchObject([[`CONNECT ${host}`], [{ status: "sent" }]]);
  });

  test("is tried for about a day under one id, then fails, and can be retried by hand", async () => {
    let status = 500;
    const { received } = await addWebhook({}, { answer: (_, response) => response.writeHead(status).end() });
    await tell();
    let waited = 0;
    for (let attempts = 1; attempts <= 9; attempts++) {
      await deliver();
      expect(await deliveries()).toMatchObject([
        { attempts, status: attempts < 9 ? "pending" : "failed", cause: "The webhook responded with 500." },
      ]);
      waited += await secondsToWait();
      // With an hour to go, it is left alone.
      if (attempts === 5) await deliver();
      await skipTheWait();
    }
    expect(waited / 3600).toSatisfy((hours: number) => hours > 23 && hours < 27);

    status = 204;
    const { id } = (await deliveries())[0]!;
    await execute(retryDelivery, COMMAND_LINE, { id });
    await deliver();
    expect(await deliveries()).toMatchObject([{ status: "sent", attempts: 10, cause: null, dueAt: null }]);
    expect(received.map(({ headers }) => headers["webhook-id"])).toEqual(Array(10).fill(id));
    await expect(execute(retryDelivery, COMMAND_LINE, { id })).rejects.toMatchObject({ code: "conflict" });
  });

  test("heeds Retry-After, and ends at a 410", async () => {
    const [admin, statuses] = [await addPerson("admin"), [429, 410]];
    await addWebhook(
      {},
      { answer: (_, response) => response.writeHead(statuses.shift()!, { "Retry-After": "1800" }).end() },
    );
    await tell();
    await deliver();
    expect(await secondsToWait()).toBeGreaterThan(1500);
    await skipTheWait();
    await deliver();
    expect(await deliveries()).toMatchObject([{ status: "failed", attempts: 2 }]);
    expect(await noticesTo(admin)).toContain("A notification could not be delivered");
  });

  test("to a receiver that hangs delays no other receiver, holds no transaction, is handed back on a stop, and times out", async () => {
    const [hung, sound] = [await addWebhook({}, { answer: () => {} }), await addWebhook()];
    const stopping = new AbortController();
    setSendTimeout(600_000);
    const worker = runJobsUntil(stopping.signal, [{ ...sendDeliveries, everySeconds: 0.05 }]);
    for (const count of [1, 2]) {
      await tell();
      await expect.poll(() => deliveries({ receiver: sound.id, status: "sent" })).toHaveLength(count);
    }
    await expect.poll(() => hung.received).toHaveLength(1);
    const inTransaction =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'";
    await expect.poll(() => sql(inTransaction)).toEqual([]);
    stopping.abort();
    await worker;

    setSendTimeout(20);
    await deliver();
    const timedOut = { status: "pending", attempts: 1, cause: "127.0.0.1 didn't respond in time." };
    expect(await deliveries({ receiver: hung.id })).toMatchObject([timedOut, timedOut]);
  });

  test("is sent by one worker of several", async () => {
    const { received } = await addWebhook();
    await tell();
    await race("job_locks", [deliver, deliver, deliver]);
    expect(received).toHaveLength(1);
  });

  test("is given up if its receiver has gone, or may no longer hear of it", async () => {
    const [kept, removed, mail] = [await addWebhook(), await addWebhook(), await startMail()];
    await execute(setMailServer, COMMAND_LINE, { url: mail.url });
    await addNamespace("team", "open");
    await tell({ namespace: "team" }, await addPerson("approver"));
    await execute(removeReceiver, COMMAND_LINE, { id: removed.id });
    await execute(configureNamespace, COMMAND_LINE, { name: "team", visibility: "private" });
    await deliver();
    expect([...kept.received, ...removed.received, ...mail.received]).toEqual([]);
    expect((await deliveries()).map(({ status, cause }) => `${status}: ${cause}`).toSorted()).toEqual([
      "discarded: The recipient no longer has the required role.",
      "discarded: This webhook is no longer subscribed to team.",
      "failed: The webhook or mail server was removed.",
    ]);
  });

  test("is listed a page at a time, and leaves the log after 30 days unless it still waits", async () => {
    await addWebhook();
    for (const title of ["old", "recent"]) await tell({ title });
    await deliver();
    await tell({ title: "waiting" });
    const first = await execute(listDeliveries, COMMAND_LINE, { limit: 1 });
    expect([first.items, await deliveries({ cursor: first.nextCursor })]).toMatchObject([
      [{ title: "waiting" }],
      [{ title: "recent" }, { title: "old" }],
    ]);
    await sql(
      "UPDATE deliveries SET created_at = now() - interval '1 day' * CASE WHEN title LIKE '%recent%' THEN 29 ELSE 31 END",
    );
    await runJob(pruneDeliveries);
    expect(await deliveries()).toMatchObject([{ title: "recent" }, { title: "waiting" }]);
  });
});
