import type { Instance } from "@/lib/testing/command-line";
import { signIn } from "@/lib/testing/sign-in";

import { median } from "./server";

interface Comparison {
  email: string;
  pages: string[];
  rounds: number;
  /** Words that show that a page has its figures. */
  expected: string[];
}

/** Fetches each page from two servers in turn, and prints their median times. */
export async function comparePages(instances: Instance[], { email, pages, rounds, expected }: Comparison) {
  const cookies = await Promise.all(instances.map(({ url }) => signIn(url, email)));
  for (const page of pages) {
    const times = instances.map(() => new Array<number>());
    for (let round = 0; round < 2 * rounds; round++)
      for (const [at, { url }] of instances.entries())
        times[at]!.push(await timePage(url + page, cookies[at]!, expected));
    // The first half warms the servers up.
    const [few, many] = times.map((each) => median(each.slice(rounds))) as [number, number];
    console.log(
      `${page}: ${few.toFixed(0)} ms and ${many.toFixed(0)} ms, so ${(many / few).toFixed(2)} times as long`,
    );
  }
}

async function timePage(address: string, cookie: string, expected: string[]): Promise<number> {
  const began = performance.now();
  const page = await (await fetch(address, { headers: { cookie } })).text();
  if (!expected.every((words) => page.includes(words))) throw new Error(`${address} has no figures`);
  return performance.now() - began;
}
