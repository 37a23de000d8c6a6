import { findServer } from "../credentials";
import { currentToken } from "../login/current-token";
import { print } from "../output";

export async function printToken(): Promise<void> {
  const server = findServer();
  const token = await currentToken(server);
  print({ url: server.url, token }, token);
}
