// The SMTP client, used by both skills and notifications.

import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import net from "node:net";
import os from "node:os";
import { Readable } from "node:stream";
import tls from "node:tls";
import { promisify } from "node:util";

import type { SendMailOptions } from "nodemailer";
import type SMTPConnection from "nodemailer/lib/smtp-connection";

import { CallError } from "@/lib/engine/sandbox/channel";
import { msg } from "@/lib/platform/messages/message";
import { isPublic } from "@/lib/platform/network/addresses";
import { readSettings } from "@/lib/platform/settings/settings";

import { type Connection, senderAddressOf } from "../connection";
import { Receipt } from "../receipt";
import { resolveAllowedAddresses } from "../request";
import { callFailed, CONNECT_TIMEOUT_MS, pinnedLookup } from "../sockets";

const HOW_TO_TRUST = msg(
  "mail_trust_advice",
  "To trust this server, add its certificate beside the address, or add tls=no-verify to the address.",
);

interface SmtpError {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
}

/** Checks the server's address, and returns a function that sends a message. With no message, it only signs in. */
export async function prepareSmtp(connection: Connection, stopped: AbortSignal) {
  const { host, port, url, user, password } = connection;
  const addresses = await resolveAllowedAddresses(connection);
  // Loaded on first use, because many instances send no mail.
  const { default: Smtp } = await import("nodemailer/lib/smtp-connection");
  const trust = tlsOptionsOf(connection);
  return async (mail?: SendMailOptions, receipt = new Receipt()): Promise<void> => {
    const socket = net
      .connect({ host, port, lookup: pinnedLookup(addresses), signal: stopped })
      .on("error", () => {});
    const smtp = new Smtp({
      host,
      port,
      connection: socket,
      name: ehloNameOf(connection),
      secure: url.protocol === "smtps:",
      // TLS is optional on a private network, where a relay often has no certificate.
      requireTLS: trust !== undefined || addresses.some(({ address }) => isPublic(address)),
      tls: trust,
    });
    const broken = new Promise<never>((_, reject) => smtp.on("error", reject));
    const runSession = async () => {
      await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
      await promisify(smtp.connect.bind(smtp))();
      if (user && smtp.allowsAuth) await promisify(smtp.login.bind(smtp))({ user, pass: password });
      if (mail) await transmit(smtp, mail, receipt);
    };
    try {
      await Promise.race([runSession(), broken]);
    } catch (error) {
      const { code, command, response } = error as SmtpError;
      if (code === "EENVELOPE" && command === "RCPT TO")
        throw new CallError(
          "no_recipient",
          msg("mail_all_recipients_refused", "The mail server refused every recipient: {response}", {
            response: response ?? "",
          }),
        );
      throw callFailed(
        error,
        (cause) => msg("mail_failed", "Mail through {host} failed: {cause}", { host, cause }),
        HOW_TO_TRUST,
      );
    } finally {
      smtp.close();
      socket.destroy();
    }
  };
}

async function transmit(smtp: SMTPConnection, mail: SendMailOptions, receipt: Receipt): Promise<void> {
  const { default: MailComposer } = await import("nodemailer/lib/mail-composer");
  const message = new MailComposer({ ...mail, disableFileAccess: true, disableUrlAccess: true }).compile();
  const bytes = await message.build();
  // nodemailer adds each refused recipient to the envelope, where we can read it even if sending then fails.
  const envelope = { ...message.getEnvelope(), rejectedErrors: [] as SmtpError[] };
  const recordRefusals = () => {
    for (const { recipient, response } of envelope.rejectedErrors) receipt.refusals[recipient!] = response!;
  };
  // This generator starts only when the server asks for the body. Before that, nothing can have been delivered.
  function* content() {
    receipt.settle("unknown");
    recordRefusals();
    yield bytes;
  }
  try {
    await promisify(smtp.send.bind(smtp))(envelope, Readable.from(content(), { objectMode: false }));
  } catch (error) {
    recordRefusals();
    if ((error as SmtpError).responseCode) receipt.settle("failed");
    throw error;
  }
  const refused = envelope.rejectedErrors.length;
  if (refused === 0) receipt.settle("delivered");
  else
    receipt.settle(
      "partial",
      msg(
        "mail_some_recipients_refused",
        "The mail server refused {refused, number} of {total, number} recipients.",
        { refused, total: envelope.to.length },
      ),
    );
}

/** Undefined means that the system's certificate authorities are used. */
function tlsOptionsOf({ url, certificate }: Connection): tls.ConnectionOptions | undefined {
  if (url.searchParams.get("tls") === "no-verify") return { rejectUnauthorized: false };
  if (!certificate) return undefined;
  return {
    ca: certificate,
    allowPartialTrustChain: true,
    // A relay's own certificate often lacks its host name. An exact match of the certificate is proof enough.
    checkServerIdentity: (host, peer) =>
      peer.raw.equals(new X509Certificate(certificate).raw) ? undefined : tls.checkServerIdentity(host, peer),
  };
}

/** In a container, nodemailer would send EHLO [127.0.0.1], which Google's relay and other strict servers refuse. */
function ehloNameOf(connection: Connection): string {
  const senderDomain = /@([\w.-]+)>?$/.exec(senderAddressOf(connection))?.[1];
  const isDomain = (name = "") =>
    /^[\w.-]+\.[a-z][\w-]*$/i.test(name) && !/\.local(host|domain)?$/i.test(name);
  return (
    connection.url.searchParams.get("name") ||
    [new URL(readSettings().url).hostname, senderDomain].find(isDomain) ||
    os.hostname()
  );
}
