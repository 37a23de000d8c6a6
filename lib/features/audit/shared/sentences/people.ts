// Signing in, accounts, roles, groups and tokens.

import { phrase } from "@/lib/platform/messages/message";

import { type Actions, byScope } from "./action";

export const PEOPLE_ACTIONS: Actions = {
  "sessions.start": {
    label: phrase("Sign in"),
    done: phrase("{actor} signed in"),
    refused: phrase("{actor} failed to sign in as {target}"),
  },
  "sessions.end": { label: phrase("Sign out"), done: phrase("{actor} signed out") },
  "sessions.endAll": {
    label: phrase("Sign out everywhere"),
    done: phrase("{actor} signed out on all devices"),
  },
  "sessions.startThroughIssuer": {
    label: phrase("Sign in with single sign-on"),
    done: phrase("{actor} signed in with single sign-on"),
    refused: phrase("{actor} refused a sign-in by {target}: {refusal}"),
  },
  "sessions.createLink": {
    label: phrase("Create sign-in link"),
    done: phrase("{actor} created a sign-in link for {target}"),
  },
  "sessions.startByLink": {
    label: phrase("Sign in with link"),
    done: phrase("{actor} signed in with a link from skillyard admin"),
  },
  "people.link": {
    label: phrase("Link account to single sign-on"),
    done: (after) => {
      if (after.isNew) return phrase("{actor} created an account for {target} from {issuer}");
      return after.endedCredentials
        ? phrase(
            "{actor} linked the account {target} to {issuer}, and revoked its password, sessions and tokens",
          )
        : phrase("{actor} linked the account {target} to {issuer}");
    },
  },
  "people.unlink": {
    label: phrase("Unlink account from single sign-on"),
    done: phrase("{actor} unlinked {target} from single sign-on"),
  },
  "people.changePassword": {
    label: phrase("Change password"),
    done: phrase("{actor} changed their password"),
  },
  "people.setLanguage": { label: phrase("Change language"), done: phrase("{actor} changed their language") },
  "people.requestReset": {
    label: phrase("Request password reset"),
    done: phrase("{actor} requested a password reset for {target}"),
  },
  "people.resetPassword": {
    label: phrase("Reset password"),
    done: phrase("{actor} reset their password with an emailed link"),
  },
  "people.setPassword": {
    label: phrase("Set password"),
    done: phrase("{actor} set a new password for {target}"),
  },
  "people.create": {
    label: phrase("Create account"),
    done: byScope(
      phrase("{actor} added {target} to {namespace} as {roles}"),
      phrase("{actor} added {target} as {roles}"),
    ),
  },
  "serviceAccounts.create": {
    label: phrase("Create service account"),
    done: byScope(
      phrase("{actor} created the service account {target} as {roles} in {namespace}"),
      phrase("{actor} created the service account {target} as {roles}"),
    ),
  },
  "people.setRoles": {
    label: phrase("Change roles"),
    done: (after, { namespace }) => {
      if (after.roles && namespace)
        return phrase("{actor} set the roles of {target} in {namespace} to {roles}");
      if (after.roles) return phrase("{actor} set the roles of {target} to {roles}");
      return namespace
        ? phrase("{actor} removed all roles of {target} in {namespace}")
        : phrase("{actor} removed all instance-wide roles of {target}");
    },
  },
  "people.setGroups": {
    label: phrase("Change user's groups"),
    done: (after) =>
      after.groups
        ? phrase("{actor} set the groups of {target} to {groups}")
        : phrase("{actor} removed {target} from all groups"),
  },
  "people.setDisabled": {
    label: phrase("Disable or enable user"),
    done: (after) =>
      after.disabled ? phrase("{actor} disabled {target}") : phrase("{actor} enabled {target}"),
  },
  "groups.set": {
    label: phrase("Create or update group"),
    done: (after) =>
      after.isNew
        ? phrase("{actor} created the group {target}")
        : phrase("{actor} changed the group {target}"),
  },
  "groups.delete": { label: phrase("Delete group"), done: phrase("{actor} deleted the group {target}") },
  "invitations.createFirst": {
    label: phrase("Invite first admin"),
    done: phrase("{actor} created the setup link for the first admin"),
  },
  "invitations.create": {
    label: phrase("Invite user"),
    done: byScope(
      phrase("{actor} invited {target} to {namespace} as {roles}"),
      phrase("{actor} invited {target} as {roles}"),
    ),
  },
  "invitations.accept": {
    label: phrase("Accept invitation"),
    done: byScope(phrase("{actor} joined {namespace} as {roles}"), phrase("{actor} joined as {roles}")),
  },
  "invitations.claim": {
    label: phrase("Accept additional invitation"),
    done: byScope(
      phrase("{actor} accepted an invitation and is now {roles} in {namespace}"),
      phrase("{actor} accepted an invitation and is now {roles}"),
    ),
  },
  "invitations.withdraw": {
    label: phrase("Revoke invitation"),
    done: phrase("{actor} revoked the invitation for {target}"),
  },
  "tokens.create": {
    label: phrase("Create API token"),
    done: phrase("{actor} created an API token for {owner}"),
  },
  "oauth.allow": { label: phrase("Connect app"), done: phrase("{actor} connected the app “{name}”") },
  "oauth.revoke": { label: phrase("Disconnect app"), done: phrase("{actor} signed out of the app “{name}”") },
  "oauth.revokeCopied": {
    label: phrase("Disconnect app after token reuse"),
    done: phrase(
      "{actor} disconnected the app “{name}” of {owner}, because a code or refresh token was used twice",
    ),
  },
  "oauth.endLapsed": {
    label: phrase("Disconnect unused app"),
    done: phrase("{actor} disconnected the app “{name}”, whose sign-in had expired"),
  },
  "oauth.register": { label: phrase("Register app"), done: phrase("{actor} registered an app") },
  "oauth.issueTokens": {
    label: phrase("Issue app tokens"),
    done: phrase("{actor} got new tokens for an app"),
  },
  "tokens.revoke": { label: phrase("Revoke API token"), done: phrase("{actor} revoked an API token") },
};
