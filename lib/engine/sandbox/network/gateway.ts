// The far end of a run's sockets. The fork server connects each socket that the run opens to this listener, whatever
// address the run then names. The first byte tells DNS, TLS and HTTP apart.

import { once } from "node:events";
import fs from "node:fs/promises";
import type http from "node:http";
import net from "node:net";
import path from "node:path";
import { TLSSocket } from "node:tls";

import { once as lazy } from "es-toolkit";

import { readHostEntry } from "@/lib/engine/bundle/manifest/hosts";
import { newSecret } from "@/lib/platform/ids";
import { LIMITS } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";

import type { Calls } from "../calls";
import type { GatewayAddress } from "../jail/policy";
import type { RunLog } from "../run-log";
import { type Authority, createAuthority } from "./authority";
import { AUTHORITY_VARIABLE } from "./error-line";
import { serveDns } from "./serve-dns";
import { createHttpServer, ONLY_HTTP } from "./serve-http";

const TLS_HANDSHAKE = 0x16;
/** A DNS message begins with its length, and a question is shorter than 512 bytes. */
const MAX_DNS_FIRST_BYTE = 1;
/** A client of another protocol may wait for the server to speak first. */
const SILENCE_MS = 10_000;

// oxfmt-ignore
const TRUST_VARIABLES = [
  AUTHORITY_VARIABLE, "SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "AWS_CA_BUNDLE", "HTTPLIB2_CA_CERTS",
  "GIT_SSL_CAINFO",
];

const processAuthority = lazy(createAuthority);

const hangUp = (socket: net.Socket) => socket.destroy();

export class Gateway {
  readonly #token = newSecret();
  readonly #sockets = new Set<net.Socket>();

  private constructor(
    private readonly listener: net.Server,
    private readonly authority: Authority,
    /** A client sends no server name for an IP address, so one certificate must cover all that were granted. */
    private readonly addresses: string[],
  ) {}

  static async open(hosts: string[]): Promise<Gateway> {
    const authority = await processAuthority();
    const listener = net.createServer({ noDelay: true }).listen(0, "127.0.0.1", LIMITS.runSockets);
    listener.maxConnections = LIMITS.runOpenSockets;
    // The run opens no socket before it is served.
    listener.on("connection", hangUp);
    await once(listener, "listening");
    const addresses = hosts.map((entry) => readHostEntry(entry).host).filter((host) => net.isIP(host));
    return new Gateway(listener, authority, [...new Set(["127.0.0.1", ...addresses])]);
  }

  get address(): GatewayAddress {
    const { port } = this.listener.address() as net.AddressInfo;
    return { port, token: this.#token, sockets: LIMITS.runSockets };
  }

  /** Returns the variables that make clients trust the broker, and look names up through a socket. */
  async prepareRun(folder: string): Promise<Record<string, string>> {
    const [authorityFile, wgetrc] = [path.join(folder, "authority.pem"), path.join(folder, "wgetrc")];
    await Promise.all([
      fs.writeFile(authorityFile, this.authority.pem),
      fs.writeFile(wgetrc, `ca_certificate = ${authorityFile}\n`),
    ]);
    return {
      ...Object.fromEntries(TRUST_VARIABLES.map((name) => [name, authorityFile])),
      // NODE_EXTRA_CA_CERTS would load every public authority at start.
      NODE_OPTIONS: "--use-openssl-ca",
      OPENSSL_CONF: "/dev/null",
      RES_OPTIONS: "use-vc",
      SYSTEM_WGETRC: wgetrc,
    };
  }

  serve(calls: Calls, log: RunLog): void {
    const logged = new Set<string>();
    const logOnce = (message: string) => {
      if (!logged.has(message) && logged.size < 100 && logged.add(message)) log.append(`\n[${message}]\n`);
    };
    const web = lazy(() => createHttpServer(calls, logOnce));
    this.listener.off("connection", hangUp).on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
      const refuse = () => {
        logOnce(inEnglish(ONLY_HTTP));
        socket.destroy();
      };
      socket.setTimeout(SILENCE_MS, refuse);
      const greet = () => {
        const greeting = socket.read(this.#token.length + 1) as Buffer | null;
        if (!greeting) return;
        socket.off("readable", greet).setTimeout(0, refuse);
        // Any program on this machine can connect to the listener.
        if (greeting.subarray(0, -1).toString() !== this.#token) return void socket.destroy();
        const first = greeting.at(-1)!;
        socket.unshift(Buffer.of(first));
        if (first <= MAX_DNS_FIRST_BYTE) serveDns(socket, refuse);
        else if (first === TLS_HANDSHAKE)
          this.#serveTls(socket, web(), logOnce).catch(() => socket.destroy());
        else web().emit("connection", socket.resume());
      };
      socket.on("readable", greet);
    });
  }

  close(): void {
    this.listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #serveTls(socket: net.Socket, web: http.Server, onFailure: (message: string) => void): Promise<void> {
    const { contextFor } = this.authority;
    const secure = new TLSSocket(socket, {
      isServer: true,
      secureContext: await contextFor(this.addresses),
      ALPNProtocols: ["http/1.1", "http/1.0"],
      SNICallback: (name, done) => void contextFor([name]).then((context) => done(null, context), done),
    });
    secure.once("error", ({ code }: NodeJS.ErrnoException) => {
      if (code?.startsWith("ERR_SSL_") && /ALERT/.test(code))
        onFailure(
          secure.servername
            ? "A client did not trust the broker's certificate. It must use the one in SSL_CERT_FILE, and speak HTTP/1.1."
            : "A client sent an HTTPS request to an IP address that is not under permissions.hosts.",
        );
    });
    web.emit("connection", secure);
  }
}
