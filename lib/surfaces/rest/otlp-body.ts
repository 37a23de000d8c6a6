// Reads an OTLP logs request into the shape of its JSON encoding.

import protobuf from "protobufjs";

import { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { readUnzipped } from "./request-body";

export const PROTOBUF = "application/x-protobuf";

// Only the fields that are read. The decoder skips the others, such as a record's body, which can hold a prompt.
const LOGS = protobuf
  .parse(
    `syntax = "proto3";
    message Logs { repeated ResourceLogs resource_logs = 1; }
    message ResourceLogs { Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
    message Resource { repeated Attribute attributes = 1; }
    message ScopeLogs { repeated LogRecord log_records = 2; }
    message LogRecord {
      fixed64 time_unix_nano = 1;
      repeated Attribute attributes = 6;
      fixed64 observed_time_unix_nano = 11;
      string event_name = 12;
    }
    message Attribute { string key = 1; Value value = 2; }
    message Value { string string_value = 1; int64 int_value = 3; }`,
  )
  .root.lookupType("Logs");

export function isProtobuf({ headers }: Request): boolean {
  return headers.get("content-type")?.toLowerCase().startsWith(PROTOBUF) ?? false;
}

export async function readLogs(request: Request): Promise<object> {
  const bytes = await readUnzipped(request, LIMITS.bodyBytes);
  try {
    return isProtobuf(request)
      ? LOGS.toObject(LOGS.decode(bytes), { longs: String })
      : (JSON.parse(new TextDecoder().decode(bytes)) as object);
  } catch {
    throw new Refusal(
      "bad_request",
      msg(
        "otlp_unreadable",
        "The body is not OTLP logs. Send JSON, or protobuf as application/x-protobuf, either uncompressed or with gzip.",
      ),
    );
  }
}
