/** Whether an input method is using the key, as when Enter confirms a Chinese word. */
export function isComposing(event: KeyboardEvent): boolean {
  // Safari ends the composition before it reports the key, and then only `keyCode` tells.
  return event.isComposing || event.keyCode === 229;
}
