// The OpenAPI 3.1 document, made from the operations' own declarations.

import { once } from "es-toolkit";
import { z } from "zod";

import { problemView } from "@/lib/platform/errors/problem";
import { download } from "@/lib/platform/files/download";
import { requiredScopeOf } from "@/lib/platform/kernel/access";
import type { Operation } from "@/lib/platform/kernel/operation";
import { rolesWith } from "@/lib/platform/kernel/roles";
import { exportView } from "@/lib/platform/kernel/table-export";
import { readSettings } from "@/lib/platform/settings/settings";
import { version } from "@/package.json";

import { OPERATIONS } from "./routes";

export type Schema = z.core.JSONSchema.JSONSchema;

const TAGS = {
  Agents: /^(tools|usage|resources|shareLinks|clients|installs)\.|^skills\.load$/,
  Runs: /^(runs|uploads|approvals|sandbox)\./,
  "Tasks and schedules": /^(tasks|schedules|standingApprovals)\./,
  Routing: /^(routes|routing|requests|wording|conflicts|golden)\./,
  Skills: /^(skills|drafts|files|tags|tests)\./,
  Versions: /^(versions|labels|reviews)\./,
  Sources: /^sources\./,
  Reports: /^(stats|audit|reports)\./,
  Administration: /./,
};

export type EndpointTag = keyof typeof TAGS;
export const ENDPOINT_TAGS = Object.keys(TAGS) as EndpointTag[];

const BYTES = { schema: { type: "string", contentMediaType: "application/octet-stream" } } as const;

function toSchema(type: z.ZodType, io: "input" | "output"): Schema {
  const { $schema: _, ...schema } = z.toJSONSchema(type, {
    io,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === "date")
        Object.assign(jsonSchema, { type: "string", format: "date-time" });
      // A response may gain fields in later versions.
      if (io === "output" && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
  return schema;
}

function describeAccess(operation: Operation): string {
  const { permission, consoleOnly } = operation;
  const roles =
    permission === "anyone" || permission === "signedIn" ? "any" : rolesWith(permission).join(", ");
  return `Roles: ${roles}. ${consoleOnly ? "Only with the console's cookie." : `Token scope: ${requiredScopeOf(operation)}.`}`;
}

function toEndpoint(operation: Operation) {
  const [method = "", route = ""] = operation.route!.split(" ");
  // A path parameter can't hold a slash, so a skill's id is two parameters.
  const path = route.replace("{skill}", "{namespace}/{slug}");
  const { properties = {}, required = [], ...whole } = toSchema(operation.input as z.ZodType, "input");
  const { archive, rawBody, idempotencyKey, ...named } = properties as Record<string, Schema>;
  const fields = Object.entries(named).filter(([name]) => !route.includes(`{${name}}`));
  const hasBody = !archive && !rawBody && method !== "GET" && method !== "DELETE";

  const parameters = [
    ...Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
      name: name!,
      in: "path",
      required: true,
      schema: {
        type: "string",
        ...(name === "slug" && { description: "With @version or @label, where the call takes one" }),
      } as Schema,
    })),
    ...(idempotencyKey
      ? [{ name: "Idempotency-Key", in: "header", required: false, schema: idempotencyKey }]
      : []),
    ...(hasBody ? [] : fields).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
  const body: Schema = {
    ...whole,
    properties: Object.fromEntries(fields),
    required: required.filter((name) => fields.some(([field]) => field === name)),
  };
  const output = [download, exportView].includes(operation.output)
    ? null
    : toSchema(operation.output as z.ZodType, "output");
  return {
    operation,
    method,
    path,
    tag: ENDPOINT_TAGS.find((tag) => TAGS[tag].test(operation.name))!,
    access: describeAccess(operation),
    parameters,
    takesArchive: Boolean(archive),
    takesFile: Boolean(rawBody),
    body: hasBody && fields.length > 0 ? body : null,
    /** Null if the response is a file. */
    output,
  };
}

export type Endpoint = ReturnType<typeof toEndpoint>;

export const listEndpoints = once((): Endpoint[] =>
  OPERATIONS.filter(({ route }) => route)
    .map(toEndpoint)
    .toSorted((a, b) => a.path.localeCompare(b.path, "en")),
);

export function openApiDocument() {
  const paths: Record<string, Record<string, object>> = {};
  const json = (schema: object) => ({ "application/json": { schema } });
  for (const { operation, takesArchive, takesFile, body, output, ...endpoint } of listEndpoints()) {
    const content = output ? json(output) : { "application/octet-stream": BYTES };
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = {
      operationId: operation.name,
      summary: operation.summary,
      description: endpoint.access,
      tags: [endpoint.tag],
      parameters: endpoint.parameters,
      ...(operation.consoleOnly && { security: [{ cookie: [] }] }),
      ...((takesArchive || takesFile) && {
        requestBody: { required: true, content: { "application/octet-stream": BYTES } },
      }),
      ...(body && { requestBody: { required: body.required!.length > 0, content: json(body) } }),
      responses: {
        200: { description: "Done", content },
        ...(operation.isPending && { 202: { description: "Not ready. Ask again.", content } }),
        default: { $ref: "#/components/responses/Problem" },
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Skillyard", version },
    servers: [{ url: `${readSettings().url}/api/v1` }],
    security: [{ token: [] }, { cookie: [] }],
    tags: ENDPOINT_TAGS.map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        cookie: {
          type: "apiKey",
          in: "cookie",
          name: "next-auth.session-token",
          description: "A change also needs a matching Origin header.",
        },
      },
      responses: {
        Problem: {
          description: "An RFC 9457 problem",
          content: { "application/problem+json": { schema: toSchema(problemView, "output") } },
        },
      },
    },
  };
}
