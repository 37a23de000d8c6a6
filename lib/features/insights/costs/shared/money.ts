import type { Translator } from "@/lib/platform/messages/translator";

/** An amount under a cent keeps two significant digits, so that it is never rounded to zero. */
export function formatMoney(
  { language }: Translator,
  amount: string | number,
  currency: string,
  maxDecimals = 0,
): string {
  const style = { style: "currency", currency } as const;
  const usual = new Intl.NumberFormat(language, style).resolvedOptions().maximumFractionDigits ?? 0;
  const isTiny = Number(amount) > 0 && Number(amount) < 10 ** -usual;
  const needed = isTiny ? 1 - Math.floor(Math.log10(Number(amount))) : 0;
  const format = new Intl.NumberFormat(language, {
    ...style,
    maximumFractionDigits: Math.max(usual, needed, maxDecimals),
  });
  // Given as text, a decimal is rounded exactly.
  return format.format(amount as `${number}`);
}
