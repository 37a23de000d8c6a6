import type { Translator } from "@/lib/platform/messages/translator";

/** A small amount keeps two significant digits, so that it is never rounded to zero. */
export function formatMoney({ language }: Translator, amount: string | number, currency: string): string {
  const style = { style: "currency", currency } as const;
  const usual = new Intl.NumberFormat(language, style).resolvedOptions().maximumFractionDigits ?? 0;
  const needed = Number(amount) > 0 ? 1 - Math.floor(Math.log10(Number(amount))) : 0;
  const format = new Intl.NumberFormat(language, {
    ...style,
    maximumFractionDigits: Math.max(usual, needed),
  });
  // Given as text, a decimal is rounded exactly.
  return format.format(amount as `${number}`);
}
