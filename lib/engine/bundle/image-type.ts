const IMAGE_TYPES = new Map([
  ["avif", "image/avif"],
  ["bmp", "image/bmp"],
  ["gif", "image/gif"],
  ["ico", "image/x-icon"],
  ["jpeg", "image/jpeg"],
  ["jpg", "image/jpeg"],
  ["png", "image/png"],
  ["svg", "image/svg+xml"],
  ["webp", "image/webp"],
]);

/** The media type of an image that browsers can show, by the file's extension. Undefined for any other file. */
export function imageTypeOf(path: string): string | undefined {
  return IMAGE_TYPES.get(/\.([a-z]+)$/.exec(path.toLowerCase())?.[1] ?? "");
}
