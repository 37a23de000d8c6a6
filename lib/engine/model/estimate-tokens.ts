/** Chinese, Japanese and Korean, with their punctuation. Tokenizers spend about one token on each such character. */
const WIDE = /[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\u{10000}-\u{10ffff}]/gu;
const BYTES_PER_TOKEN = 4;

/** Every model has its own tokenizer, so this is only an estimate. docs/costs.md gives the method. */
export function estimateTokens(text: string): number {
  let wide = 0;
  const rest = text.replace(WIDE, () => (wide++, ""));
  return wide + Math.ceil(new TextEncoder().encode(rest).length / BYTES_PER_TOKEN);
}
