import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";

import { logFault } from "@/lib/platform/log";

import { removeFolder } from "../folder-contents";
import type { Gateway } from "../network/gateway";
import { signalGroup } from "../supervision/watchdog";
import { launch } from "./launch";
import type { JailedProcess, JailPolicy } from "./policy";

/** What one run has to itself: its folders, its gateway and its process. It is never used for a second run. */
export class Cell {
  readonly skillFolder: string;
  readonly workFolder: string;
  /** Apart from the working folder, so that caches and temporary files are not taken for artifacts. */
  readonly homeFolder: string;
  #waiting: { policy: JailPolicy; child: JailedProcess } | undefined;

  private constructor(
    readonly root: string,
    readonly gateway: Gateway | undefined,
  ) {
    this.skillFolder = path.join(root, "skill");
    this.workFolder = path.join(root, "work");
    this.homeFolder = path.join(root, "home");
  }

  /** With `hosts`, it has a gateway. The calls are synchronous, since the thread pool would take longer than they do. */
  static async open(hosts?: string[]): Promise<Cell> {
    // Loaded on first use, since the certificate library takes longer to load than most runs take.
    const gateway = hosts && (await (await import("../network/gateway")).Gateway.open(hosts));
    let cell: Cell | undefined;
    try {
      const root = fs.mkdtempSync(path.join(fs.realpathSync.native(os.tmpdir()), "skillyard-run-"));
      cell = new Cell(root, gateway);
      for (const folder of [cell.skillFolder, cell.workFolder, cell.homeFolder]) fs.mkdirSync(folder);
      // Node looks upwards for a package.json, and fails on one that it may not read.
      fs.writeFileSync(path.join(root, "package.json"), "{}");
      return cell;
    } catch (error) {
      gateway?.close();
      await cell?.close();
      throw error;
    }
  }

  /** Starts a runner before its run is known, under the policy that the cell at `otherRoot` had. */
  async warmUp(other: JailPolicy, otherRoot: string): Promise<void> {
    const moved = JSON.stringify(other).replaceAll(path.basename(otherRoot), path.basename(this.root));
    const policy = { ...(JSON.parse(moved) as JailPolicy), gateway: this.gateway?.address };
    const child = await launch(policy);
    this.#waiting = { policy, child };
    void child.exited.then(() => this.#stopWaiting());
  }

  /** The waiting runner serves only if its policy is the same in every detail. */
  async launch(policy: JailPolicy): Promise<JailedProcess> {
    const waiting = this.#waiting;
    if (waiting && isDeepStrictEqual(waiting.policy, policy)) {
      this.#waiting = undefined;
      return waiting.child;
    }
    this.#stopWaiting();
    return launch(policy);
  }

  async close(): Promise<void> {
    this.#stopWaiting();
    this.gateway?.close();
    await removeFolder(this.root).catch((error: unknown) => logFault(error));
  }

  #stopWaiting(): void {
    if (!this.#waiting) return;
    const { group, stdin, stdout, stderr, channel } = this.#waiting.child;
    this.#waiting = undefined;
    signalGroup(group, "SIGKILL");
    for (const stream of [stdin, stdout, stderr, channel]) stream.destroy();
  }
}
