export const GRANT_TYPES = ["authorization_code", "refresh_token"];

export const AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post"] as const;

/** Clients ask for every scope that is advertised, so `full` is not. */
export const ADVERTISED_SCOPES = ["read", "run"];
