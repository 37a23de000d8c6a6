import { scryptSync } from "node:crypto";

import { type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";

import { createUser } from "@/lib/features/identity/create-user";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { connectDatabase, database, disconnectDatabase } from "@/lib/platform/database/database";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Role } from "@/lib/platform/kernel/roles";
import { reduceMemoryUse } from "@/lib/platform/memory";
import { type Instance, newInstance, PASSWORD } from "@/lib/testing/command-line";
import { type Files, writeFiles } from "@/lib/testing/files";
import { query } from "@/lib/testing/postgres";

import { newSharedServer, type SharedServer, SKILLYARD_SECRET } from "./shared-server";

// As when serving: optimizing Prisma's WebAssembly costs more than it saves.
reduceMemoryUse();

/** A hash states its own cost, and this one's is tiny. A password that a test sets in the console gets the real cost. */
const PASSWORD_HASH = `scrypt$256$8$1$$${scryptSync(PASSWORD, "", 32, { N: 256 }).toString("base64")}`;

/** The address that each browser is pointed at. A page that has loaded nothing can't tell. */
const origins = new WeakMap<Page, string>();

interface ServeOptions {
  worker?: boolean;
  allowedHost?: string;
  settings?: Record<string, string>;
}

interface Fixtures {
  /** A database of the test's own, with the examples in it. */
  databaseUrl: string;
  /** A data folder and a port. The test calls `serve` or, for settings that a server reads as it starts, `start`. */
  instance: Instance & { serve: (options?: ServeOptions) => Promise<void> };
  /** A browser of one person's own. An error in any of its pages, or a breach of their content policy, fails the test. */
  newBrowser: (options?: BrowserContextOptions, alsoReaching?: string[]) => Promise<Page>;
  /** Makes an account, and signs in to it without loading a page. All people here are made up. */
  signInAs: (name: string, role: string, options?: BrowserContextOptions) => Promise<Page>;
}

export const test = base.extend<Fixtures, { sharedServer: SharedServer }>({
  sharedServer: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide, { workerIndex }) => {
      const server = await newSharedServer(
        process.env.TEST_POSTGRES_URL!.replace(/postgres$/, `test_${workerIndex}`),
      );
      await provide(server);
      await server.remove();
    },
    { scope: "worker" },
  ],

  databaseUrl: async ({ sharedServer: { databaseUrl } }, provide) => {
    const [postgres, name] = [process.env.TEST_POSTGRES_URL!, new URL(databaseUrl).pathname.slice(1)];
    await query(postgres, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    await query(postgres, `CREATE DATABASE ${name} TEMPLATE examples STRATEGY FILE_COPY`);
    await provide(databaseUrl);
  },

  instance: async ({ databaseUrl, sharedServer }, provide) => {
    const own = await newInstance({ DATABASE_URL: databaseUrl, SKILLYARD_SECRET });
    connectDatabase(databaseUrl);
    let stopWorker: (() => Promise<unknown>) | undefined;
    const instance: Fixtures["instance"] = {
      ...own,
      async serve({ worker = true, allowedHost = "", settings } = {}) {
        Object.assign(instance, { url: sharedServer.url, port: sharedServer.port });
        const all = { SKILLYARD_ALLOW_PRIVATE_HOSTS: allowedHost, ...settings };
        await sharedServer.takeOver(all);
        if (worker) stopWorker = await sharedServer.startWorker({ ...all, SKILLYARD_HOME: own.home });
      },
      run: (args, extra) => own.run(args, { PORT: String(instance.port), ...extra }),
      // The operations that the admin commands call, without a process for each.
      async addUser(email, role, name = email) {
        await execute(createUser, COMMAND_LINE, { email, name, roles: [role as Role] });
        await database().user.update({ where: { email }, data: { passwordHash: PASSWORD_HASH } });
      },
      tokenFor: async (owner) =>
        (await execute(createToken, COMMAND_LINE, { owner, name: "command line" })).token,
    };
    await provide(instance);
    await stopWorker?.();
    await disconnectDatabase();
    await own.remove();
  },

  newBrowser: async ({ browser, instance }, provide) => {
    const errors: string[] = [];
    const pages: Page[] = [];
    await provide(async (options, alsoReaching = []) => {
      // Without a GPU, drawing each frame of a spinner keeps a core busy.
      const page = await (
        await browser.newContext({ baseURL: instance.url, reducedMotion: "reduce", ...options })
      ).newPage();
      page.on("pageerror", (error) => errors.push(`${page.url()}: ${error.message}`));
      await page.exposeFunction("reportViolation", (what: string) => errors.push(`${page.url()}: ${what}`));
      await page.addInitScript(() =>
        addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI, sourceFile }) =>
          (window as any).reportViolation(`${violatedDirective} refused ${blockedURI} in ${sourceFile}`),
        ),
      );
      const origin = options?.baseURL ?? instance.url;
      origins.set(page, origin);
      const ownAddresses = [origin, ...alsoReaching];
      page.on("request", (request) => {
        if (!ownAddresses.some((own) => request.url().startsWith(own)) && request.url().startsWith("http"))
          errors.push(`It asked for ${request.url()}`);
      });
      pages.push(page);
      return page;
    });
    for (const page of pages) await page.context().close();
    expect(errors).toEqual([]);
  },

  signInAs: async ({ instance, newBrowser }, provide) => {
    await provide(async (name, role, options) => {
      await instance.addUser(emailOf(name), role, name);
      const page = await newBrowser(options);
      // The form's own two requests. `signIn` goes through the form itself.
      const csrf = await (await page.request.get("/api/auth/csrf")).json();
      const form = { ...csrf, email: emailOf(name), password: PASSWORD, json: true };
      await page.request.post("/api/auth/callback/credentials", { form });
      return page;
    });
  },
});

export const PHONE = { viewport: { width: 390, height: 800 } };

export const emailOf = (name: string) => `${name.toLowerCase()}@example.com`;

/** Waits until React has taken over every control, since a click before that does nothing. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(
    () => {
      const controls = [...document.querySelectorAll("main, main :is(button, input, select, textarea, a)")];
      const isLive = (control: Element) => Object.keys(control).some((key) => key.startsWith("__reactProps"));
      return controls.length > 0 && controls.every(isLive) && !document.querySelector("output.animate-pulse");
    },
    null,
    { polling: 50 },
  );
}

export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await settled(page);
}

/** Goes there as a link in the console does, which costs much less than a page load. It loads if it must. */
export async function visit(page: Page, address: string): Promise<void> {
  const [from, to] = [page.url(), new URL(address, origins.get(page)).href];
  if (from === "about:blank" || from === to) return open(page, to);
  await page.evaluate((url) => (window as any).next.router.push(url), to);
  await page.waitForURL(({ href }) => href !== from);
  await settled(page);
}

export async function signIn(page: Page, name: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("Email").fill(emailOf(name));
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export async function goTo(page: Page, destination: string): Promise<void> {
  await page
    .getByRole("navigation", { name: /^(Main|主导航)$/ })
    .getByRole("link", { name: destination })
    .click();
  await expect(page.getByRole("heading", { level: 1, name: destination })).toBeVisible();
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
/** A dialog's button, which may have the name of the one that opened it. */
export const submit = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true });
export const link = (page: Page, name: string | RegExp) =>
  page.getByRole("main").getByRole("link", { name, exact: true });
export const runStatus = (page: Page) => page.getByRole("status", { name: /^(Status|状态)$/ });

export function writeFolder(name: string, files: Files): string {
  const folder = test.info().outputPath(name);
  writeFiles(folder, files);
  return folder;
}

/** Drags a folder or a file from the disk onto the page, as a person would. */
export async function drop(page: Page, location: string): Promise<void> {
  const box = (await page.getByTestId("drop-zone").boundingBox())!;
  const devtools = await page.context().newCDPSession(page);
  const drag = {
    x: box.x + 20,
    y: box.y + 20,
    data: { items: [], files: [location], dragOperationsMask: 1 },
  };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, ...drag });
}

/** Calls the API with a page's cookie. */
export async function api(page: Page, route: string, data?: object): Promise<any> {
  const headers = { origin: origins.get(page)! };
  return (
    await page.request.fetch(`/api/v1${route}`, { method: data ? "POST" : "GET", data, headers })
  ).json();
}

export { expect };
