// The certificate authority that runs trust in place of the public ones. Its key exists only in this process's memory.

import { KeyObject, randomBytes } from "node:crypto";
import net from "node:net";
import tls from "node:tls";

import * as x509 from "@peculiar/x509";
import { LRUCache } from "lru-cache";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const NAME = "CN=Skillyard sandbox";
const DAY_MS = 86_400_000;

export interface Authority {
  pem: string;
  contextFor: (hosts: string[]) => Promise<tls.SecureContext>;
}

export async function createAuthority(): Promise<Authority> {
  const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [ownKeys, serverKeys] = await Promise.all([newKeys(), newKeys()]);
  const key = KeyObject.from(serverKeys.privateKey).export({ type: "pkcs8", format: "pem" });

  async function issue(subject: string, publicKey: CryptoKey, extensions: x509.Extension[]): Promise<string> {
    const certificate = await x509.X509CertificateGenerator.create({
      serialNumber: `01${randomBytes(15).toString("hex")}`,
      subject,
      issuer: NAME,
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + 3650 * DAY_MS),
      signingAlgorithm: ALGORITHM,
      publicKey,
      signingKey: ownKeys.privateKey,
      extensions: [
        ...extensions,
        // Python insists on both from 3.13.
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(ownKeys.publicKey),
      ],
    });
    return certificate.toString("pem");
  }

  const contexts = new LRUCache<string, tls.SecureContext, string[]>({
    max: 500,
    async fetchMethod(_key, _stale, { context: hosts }) {
      const names = hosts.map((value) => ({ type: net.isIP(value) ? "ip" : "dns", value }) as const);
      const cert = await issue("CN=Skillyard broker", serverKeys.publicKey, [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension(names),
      ]);
      return tls.createSecureContext({ key, cert });
    },
  });
  return {
    pem: await issue(NAME, ownKeys.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    contextFor: (hosts) => contexts.forceFetch(hosts.join(" "), { context: hosts }),
  };
}
