import type { NextConfig } from "next";

/** Above the limit on a run's input, so that the operation is what refuses it, and names the limit. */
const ACTION_BODY_LIMIT = "16mb";

const config: NextConfig = {
  output: "standalone",
  agentRules: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  outputFileTracingRoot: import.meta.dirname,
  // `npm test` checks the types; users who only start Skillyard shouldn't wait for that.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    agentUpgrade: false,
    authInterrupts: true,
    // Each page is loaded on its first visit, so that a start is quick.
    preloadEntriesOnStart: false,
    // Nothing reads a build's source maps, and most builds have no second one to use a cache. Both are over a quarter
    // of a build's work.
    turbopackSourceMaps: process.env.NODE_ENV === "development",
    turbopackFileSystemCacheForBuild: false,
    serverActions: { bodySizeLimit: ACTION_BODY_LIMIT },
    // Next.js cuts a body that passes through proxy.ts at this size.
    proxyClientMaxBodySize: ACTION_BODY_LIMIT,
  },
};

export default config;
