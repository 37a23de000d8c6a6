// The web server and each of Next.js's bundles have their own copy of this module.
const shared = globalThis as { skillyardDraining?: boolean };

export function startDraining(): void {
  shared.skillyardDraining = true;
}

/** Whether this server is only finishing its requests in flight. */
export function isDraining(): boolean {
  return shared.skillyardDraining ?? false;
}
