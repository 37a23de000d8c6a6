import type { Gateway } from "./gateway";

export async function withGateway<Result>(
  hosts: string[],
  work: (gateway: Gateway) => Promise<Result>,
): Promise<Result> {
  // Loaded on first use, since the certificate library takes longer to load than most runs take.
  const gateway = await (await import("./gateway")).Gateway.open(hosts);
  return work(gateway).finally(() => gateway.close());
}
