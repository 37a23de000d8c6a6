import type { OAuthConfig } from "next-auth/providers/oauth";
import type { z } from "zod";

import { isClaimOmitted } from "@/lib/features/identity/shared/claims";
import type { signInThroughIssuer } from "@/lib/features/identity/sign-in/sign-in-through-issuer";
import { ProxyAwareAgent } from "@/lib/platform/network/proxy";
import type { Issuer } from "@/lib/platform/settings/settings";

import { fetchEntraGroups } from "./entra-groups";

export type IssuerProfile = z.input<typeof signInThroughIssuer.input>;

/** next-auth validates the authorization code and the ID token. `signInThroughIssuer` decides who is let in. */
export function issuerProvider(issuer: Issuer): OAuthConfig<IssuerProfile> {
  const { url, clientId, clientSecret, scopes, groupsClaim } = issuer;
  return {
    id: "oidc",
    type: "oauth",
    name: issuer.name ?? "single sign-on",
    clientId,
    clientSecret,
    wellKnown: `${url.replace(/\/$/, "")}/.well-known/openid-configuration`,
    authorization: { params: { scope: scopes } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    httpOptions: { timeout: 10_000, agent: url.startsWith("https:") ? new ProxyAwareAgent() : undefined },
    userinfo: {
      async request({ client, tokens }) {
        // This is openid-client's token set, despite next-auth's type. Given the set, `userinfo` checks the subject.
        const set = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const [idToken, userInfoUrl] = [set.claims(), client.issuer.metadata.userinfo_endpoint];
        const userInfo: Record<string, unknown> = userInfoUrl ? await client.userinfo(set) : {};
        if (userInfoUrl && isClaimOmitted(groupsClaim, { ...userInfo, ...idToken }))
          userInfo[groupsClaim] = await fetchEntraGroups(issuer, userInfoUrl, set.access_token!);
        return { sub: idToken.sub, idToken, userInfo };
      },
    },
    profile: ({ idToken }) => ({ id: idToken.sub }),
  };
}
