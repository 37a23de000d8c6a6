import type { RunFile } from "@/lib/engine/sandbox/artifacts";
import { Mask } from "@/lib/engine/sandbox/mask";
import { sha256 } from "@/lib/platform/digest";
import { inMemory } from "@/lib/platform/files/content";
import { isObject, type Json } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { toStorableText, truncate } from "@/lib/platform/text/text";

import type { Effect, EffectField } from "../effect";
import type { CapabilityRequest } from "../request";
import type { Content } from "./content";
import { fileDigest } from "./file-digest";
import { type Period, zoneOffsetIn } from "./times";
import { replaceTokens } from "./tokens";

const MAX_DETAIL_LENGTH = 5000;
export const ACCESS_TOKEN_KEY = /access_?token$/i;
const MIN_TOKEN_LENGTH = 12;
const CREDENTIAL_HEADER = /authorization|cookie|token|api-?key|secret|password/;
const ONLY_A_SECRET = /^(?:\w+ )?\[(?:secret|access token)[ \w]*\]$/;
const JWT = /eyJ[\w-]+\.(eyJ[\w-]+)\.[\w-]*/g;
const ONE_TIME_CLAIMS = /"(?:iat|exp|nbf|jti)":\s*(?:"[^"]*"|[\d.]+)/g;

/** Turns a run's requests into effects that can be stored and shown, with no secret in them. */
export class Describer {
  /** The files that the effects carry, by hash. */
  readonly attachments = new Map<string, RunFile>();
  readonly #startedAt = Date.now();
  #attachmentBytesLeft: number = LIMITS.runFileBytes;
  #namedMasks: Mask[] | undefined;
  readonly #accessTokens: Mask[] = [];

  constructor(
    private readonly mask: Mask,
    private readonly secrets: Record<string, string>,
    /** The earlier times that a run sees while it is being replayed. */
    private readonly replayed: () => Period[] = () => [],
  ) {}

  get #periods(): Period[] {
    return [...this.replayed(), [this.#startedAt, Date.now()]];
  }

  /** Masks secrets, and replaces characters that Postgres can't store. */
  readonly sanitize = (text: string) => toStorableText(this.mask.text(this.#nameAccessTokens(text)));

  summarize({ capability, targets, action, detail, times = 1 }: CapabilityRequest): Effect {
    const { sanitize } = this;
    const whole = sanitize(detail ?? "");
    const cut = `${sanitize(whole.slice(0, MAX_DETAIL_LENGTH))}\n[${whole.length - MAX_DETAIL_LENGTH} more characters are not shown.]`;
    return {
      capability,
      targets: targets.map(sanitize),
      action: action ? sanitize(action) : null,
      detail: whole.length > MAX_DETAIL_LENGTH ? cut : whole || null,
      times,
    };
  }

  async fieldsOf(request: CapabilityRequest): Promise<EffectField[]> {
    const fields: EffectField[] = [];
    for (const { bytes, ...field } of request.content?.() ?? []) {
      const isCredential = request.capability === "http.send" && holdsCredential(field);
      const value = isCredential ? this.#hide(field.value) : this.#nameSecrets(field.value);
      const file = bytes && (await this.#attach(value, bytes));
      fields.push({ ...field, name: this.#nameSecrets(field.name), value, ...(file && { file }) });
    }
    return fields;
  }

  /** A token that an effect is answered with is named by its order, so a new one makes no difference and is not shown. */
  hideAccessToken({ capability, answers }: CapabilityRequest, reply: Json): void {
    const answer = capability === "http.send" && answers?.read(reply);
    const token = isObject(answer) && Object.entries(answer).find(([key]) => ACCESS_TOKEN_KEY.test(key))?.[1];
    if (typeof token === "string" && token.length >= MIN_TOKEN_LENGTH)
      this.#accessTokens.push(new Mask([token], `[access token ${this.#accessTokens.length + 1}]`));
  }

  #nameAccessTokens(text: string): string {
    return this.#accessTokens.reduce((masked, mask) => mask.text(masked), text);
  }

  /** Says which secret it is, because using another one may mean paying from another account. */
  #nameSecrets(written: string): string {
    const text = this.#nameAccessTokens(written);
    if (this.mask.text(text) === text) return text;
    this.#namedMasks ??= Object.entries(this.secrets)
      .toSorted(([, a], [, b]) => b.length - a.length)
      .map(([name, secret]) => new Mask([secret], `[secret ${name}]`));
    return [...this.#namedMasks, this.mask].reduce((masked, mask) => mask.text(masked), text);
  }

  /** A credential that isn't one of the run's secrets, such as a token that it fetched, is bound by its fingerprint. */
  #hide(credential: string): string {
    const [scheme = "", encoded = ""] = /^(\w+ )(\S+)$/.exec(credential)?.slice(1) ?? [];
    const login = /^basic /i.test(scheme) && this.#nameSecrets(Buffer.from(encoded, "base64").toString());
    if (login && /\[secret \w+\]:?$/.test(login)) return scheme + login;
    const masked = this.#nameSecrets(credential);
    if (ONLY_A_SECRET.test(masked)) return masked;
    // Whose credential it is must stay the same, but not when it was issued or what it signed.
    const lasting = replaceTokens(
      masked.replace(JWT, (_, claims: string) =>
        Buffer.from(claims, "base64url").toString().replace(ONE_TIME_CLAIMS, ""),
      ),
      ({ kind, text }) =>
        kind === "signature" || (kind === "time" && zoneOffsetIn(text, this.#periods) === 0) ? "" : text,
    );
    return `${/^[a-z]{1,12} /i.exec(masked)?.[0] ?? ""}[hidden ${sha256(lasting).slice(0, 16)}]`;
  }

  async #attach(name: string, bytes: Uint8Array): Promise<NonNullable<EffectField["file"]>> {
    const hash = sha256(bytes);
    const fits = bytes.length <= this.#attachmentBytesLeft;
    if (
      fits &&
      !this.attachments.has(hash) &&
      ["none", "unreadable"].includes(await this.mask.searchFile(inMemory(bytes)))
    ) {
      this.#attachmentBytesLeft -= bytes.length;
      this.attachments.set(hash, { path: truncate(toStorableText(name), 255) || "content", bytes });
    }
    return { size: bytes.length, sha256: hash, digest: await fileDigest(bytes, this.#periods) };
  }
}

function holdsCredential({ part, name }: Content): boolean {
  return part === "header" ? CREDENTIAL_HEADER.test(name) : part === "request" && name === "user";
}
