import { isObject, type Json } from "@/lib/base/json";

const STAND_IN = "[secret]";

/** Hides a run's secrets, in the forms that ordinary code prints them in. It stops accidents, and not a skill that means to leak. */
export class Mask {
  readonly #forms: string[];

  constructor(secrets: string[] = []) {
    const forms = secrets.flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      Buffer.from(secret).toString("base64"),
    ]);
    // The longest first, since one secret may hold another.
    this.#forms = [...new Set(forms)].toSorted((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.#forms.reduce((masked, form) => masked.replaceAll(form, STAND_IN), text);
  }

  json(value: Json): Json {
    if (this.#forms.length === 0) return value;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]),
      );
    const shown = String(value);
    return this.text(shown) === shown ? value : this.text(shown);
  }

  findsIn(bytes: Uint8Array): boolean {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return this.#forms.some((form) => buffer.includes(form));
  }

  /** How much of a text's end could be the start of a secret. */
  undecidedLength(text: string): number {
    for (let length = Math.min(text.length, this.#forms[0]?.length ?? 0); length > 0; length--) {
      const end = text.slice(-length);
      if (this.#forms.some((form) => form.length > length && form.startsWith(end))) return length;
    }
    return 0;
  }
}
