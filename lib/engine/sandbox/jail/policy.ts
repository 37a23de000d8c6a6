import type { Duplex, Readable, Writable } from "node:stream";

/** Where a run's sockets lead: a port on 127.0.0.1, which first expects the token. */
export interface GatewayAddress {
  port: number;
  token: string;
  /** How many sockets the run may open in all. */
  sockets: number;
}

/** Everything that a jailed program gets, on any platform. */
export interface JailPolicy {
  command: [program: string, ...args: string[]];
  environment: Record<string, string>;
  workFolder: string;
  /** Files, and folders with all below them, that it may read and execute. */
  readable: string[];
  writable: string[];
  maySpawn: boolean;
  /** Without it, the program can open no Internet socket. */
  gateway?: GatewayAddress;
  cpuSeconds: number;
  dataBytes: number;
  fileBytes: number;
}

/** What a jailed Python or Node waits for, as the first line on its pipe to the broker. */
export interface Assignment {
  folder: string;
  file: string;
  /** Null for a script. */
  function: string | null;
  args: string[];
  /** The variables that belong to this run alone, such as its secrets. */
  environment: Record<string, string>;
}

export type ExitStatus = [code: number | null, signal: string | null];

/** A program that has been started under a policy, in a process group of its own. */
export interface JailedProcess {
  group: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** The program's descriptor 3, which leads to the broker. */
  channel: Duplex;
  exited: Promise<ExitStatus>;
}
