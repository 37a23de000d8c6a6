export interface OutputOptions {
  json?: boolean;
}

/** Prints `value` for a program, or `text` for a person. */
export function print({ json }: OutputOptions, value: unknown, text: string): void {
  // A skill's name must not be able to send the terminal commands.
  console.log(json ? JSON.stringify(value) : text.replace(/(?!\n)\p{Cc}/gu, "\uFFFD"));
}
