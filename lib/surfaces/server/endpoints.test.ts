import { once } from "node:events";
import http from "node:http";
import net, { type AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

import { expect, onTestFinished, test } from "vitest";

import { withDatabase } from "@/lib/testing/database";

import { findEndpoint } from "./endpoints";

withDatabase("file");

test("a connection goes on after a body that was refused unread, and a caller with no proxy has an address", async () => {
  const addresses = new Set();
  const server = http.createServer((request, response) => {
    void findEndpoint(request)!(request, response);
    addresses.add(request.headers["x-forwarded-for"]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const socket = net.connect((server.address() as AddressInfo).port, "127.0.0.1");
  const body = "a".repeat(2_000_000);
  socket.write(
    `POST /api/oauth/register HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${body.length}\r\n\r\n${body}` +
      "HEAD /api/health HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n",
  );
  expect((await text(socket)).match(/(?<=HTTP\/1\.1 )\d+/g)).toEqual(["413", "200"]);
  expect([...addresses]).toEqual(["127.0.0.1"]);
});
