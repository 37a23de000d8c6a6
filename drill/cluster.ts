// Two servers and two workers on one Postgres, and the receiver of their skills' effects.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";

import { newSecret } from "@/lib/platform/ids";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { descendantsOf, killAll } from "@/lib/testing/processes";

import { type Postgres, startPostgres } from "./postgres";
import { unlessInterrupted } from "./wait";

export const QUEUE_LIMIT = 100;

type Started = Awaited<ReturnType<Instance["start"]>>;

/** A machine of its own, as far as Skillyard can tell: it shares nothing but the settings. */
export class Member {
  /** Each process that it has had, the present one last. */
  readonly lives: Started[] = [];

  constructor(
    readonly name: string,
    readonly instance: Instance,
    private readonly command: string[],
  ) {}

  get process(): Started {
    return this.lives.at(-1)!;
  }

  async start(): Promise<void> {
    // So that what a killed process leaves behind is removed with its folder.
    const TMPDIR = path.join(this.instance.home, "tmp");
    fs.mkdirSync(TMPDIR, { recursive: true });
    this.lives.push(await this.instance.start(this.command, { TMPDIR }));
  }
}

export interface Cluster {
  postgres: Postgres;
  servers: Member[];
  workers: Member[];
  receiverUrl: string;
  /** How often the effect with each mark has arrived. */
  effects: Map<string, number>;
}

export async function withCluster(drill: (cluster: Cluster) => Promise<void>): Promise<void> {
  const effects = new Map<string, number>();
  const receiver = http.createServer((request, response) => {
    void json(request).then(
      (mark) => (effects.set(String(mark), (effects.get(String(mark)) ?? 0) + 1), response.end("received")),
      () => response.destroy(),
    );
  });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  const receiverHost = `127.0.0.1:${(receiver.address() as AddressInfo).port}`;

  const postgres = await startPostgres();
  const settings = {
    DATABASE_URL: postgres.url,
    SKILLYARD_SECRET: newSecret(),
    SKILLYARD_ALLOW_PRIVATE_HOSTS: receiverHost,
    SKILLYARD_QUEUE_LIMIT: String(QUEUE_LIMIT),
    // So that a flood of runs that sleep can outpace the workers.
    SKILLYARD_WORKER_RUNS: "8",
    SKILLYARD_DRAIN_SECONDS: "5",
    SKILLYARD_LOG_REQUESTS: "true",
  };
  const pair = (role: string, ...command: string[]) =>
    Promise.all([1, 2].map(async (n) => new Member(`${role} ${n}`, await newInstance(settings), command)));
  const [servers, workers] = [await pair("server", "serve", "--no-worker"), await pair("worker", "worker")];
  const members = [...servers, ...workers];
  try {
    await postgres.start();
    // All at once on an empty database, as a first deployment would.
    await Promise.all(members.map((member) => member.start()));
    await unlessInterrupted(
      drill({ postgres, servers, workers, effects, receiverUrl: `http://${receiverHost}/` }),
    );
  } catch (error) {
    for (const { name, lives } of members) {
      const faults = (lives.at(-1)?.log() ?? "")
        .split("\n")
        .filter((line) => !line.startsWith('{"level":30'));
      console.error(`\nThe end of ${name}'s log:\n${faults.slice(-25).join("\n")}`);
    }
    throw error;
  } finally {
    await Promise.all(members.map(({ instance }) => instance.remove()));
    await postgres.remove();
    // An interrupted round may have started more meanwhile.
    killAll(descendantsOf(process.pid));
  }
}
