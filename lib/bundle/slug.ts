import { pinyin } from "pinyin-pro";

/** Lower-case ASCII with hyphens; Chinese becomes pinyin. Empty where the name has nothing to keep. */
export function slugify(name: string): string {
  return name
    .replace(/\p{Script=Han}+/gu, (han) => ` ${pinyin(han, { toneType: "none", v: true })} `)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}
