"use client";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { callApi } from "@/components/ui/call-api";
import { FoldedRow } from "@/components/ui/folded-row";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { ActionResult } from "@/lib/platform/errors/problem";
import type { Endpoint, Schema } from "@/lib/surfaces/rest/openapi";

type Props = Pick<Endpoint, "method" | "path" | "takesArchive"> & { summary: string };

export function EndpointRow({ summary, ...endpoint }: Props) {
  const { method, path } = endpoint;
  return (
    <FoldedRow
      summary={
        <span className="min-w-0 space-y-0.5 wrap-anywhere">
          <Badge tone={method === "GET" ? "neutral" : "accent"}>{method}</Badge>{" "}
          <span className="font-mono text-xs font-semibold">{path}</span>
          <span lang="en" className="block text-muted">
            {summary}
          </span>
        </span>
      }
    >
      <EndpointDetails {...endpoint} />
    </FoldedRow>
  );
}

interface Payload {
  content: { "application/json"?: { schema: Schema } };
}

/** What the page shows of an operation in the OpenAPI document. */
interface Described extends Pick<Endpoint, "parameters"> {
  description: string;
  requestBody?: Payload;
  responses: { 200: Payload };
}

/** The schemas would be megabytes of HTML, so the document is downloaded when the first row is opened. */
let paths: Record<string, Record<string, Described>> | undefined;

async function describe({ method, path }: Pick<Props, "method" | "path">): Promise<ActionResult<Described>> {
  if (!paths) {
    const answer = await callApi<{ paths: NonNullable<typeof paths> }>("/openapi.json");
    if (!answer.ok) return answer;
    paths = answer.value.paths;
  }
  return { ok: true, value: paths[path]![method.toLowerCase()]! };
}

function EndpointDetails({ method, path, takesArchive }: Omit<Props, "summary">) {
  const t = useT();
  const { outcome } = useDebouncedQuery(describe, { method, path }, 0);
  if (!outcome?.ok)
    return (
      <output className="block border-t bg-panel p-3 text-muted">
        {outcome ? outcome.problem.detail : t("Loading")}
      </output>
    );
  const { description, parameters, requestBody, responses } = outcome.value;
  const [body, output] = [requestBody, responses[200]].map(
    (payload) => payload?.content["application/json"]?.schema,
  );
  const takesFile = requestBody && !body && !takesArchive;
  const others = parameters.filter((parameter) => parameter.in !== "path");
  const query = {
    properties: Object.fromEntries(others.map(({ name, schema }) => [name, schema])),
    required: others.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <div className="grid grid-cols-1 gap-4 border-t bg-panel p-3 wrap-anywhere lg:grid-cols-2">
      <div className="space-y-2">
        <p lang="en" className="text-xs text-muted">
          {description}
        </p>
        {others.length > 0 && (
          <h2 className="font-medium">
            {others[0]!.in === "header" ? t("Request header") : t("Query parameters")}
          </h2>
        )}
        <SchemaFields schema={query} marksRequired />
        {(body || takesArchive) && (
          <h2 className="font-medium">
            {takesArchive ? t("Request body: a zip or tar.gz archive") : t("Request body")}
          </h2>
        )}
        {takesFile && <h2 className="font-medium">{t("Request body: a file")}</h2>}
        {body && <SchemaFields schema={body} marksRequired />}
      </div>
      <div className="space-y-2">
        <h2 className="font-medium">{output ? t("Response") : t("Response: a file")}</h2>
        {output && <SchemaFields schema={output} />}
      </div>
    </div>
  );
}

const variantsOf = (schema: Schema) => (schema.anyOf ?? [schema]) as Schema[];

const inBrackets = (type: string) => (type.includes("|") ? `(${type})` : type);

/** In TypeScript's notation, which is the same in every language. */
function typeOf(schema: Schema): string {
  if (schema.anyOf) return [...new Set(variantsOf(schema).map(typeOf))].join(" | ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.type === "array") return `${inBrackets(typeOf((schema.items ?? {}) as Schema))}[]`;
  return schema.format ?? [schema.type ?? "any"].flat().join(" | ");
}

/** The object schemas within a schema, looking through unions and arrays. */
function objectsIn(schema: Schema): Schema[] {
  return variantsOf(schema).flatMap((each) =>
    each.items ? objectsIn(each.items as Schema) : each.properties ? [each] : [],
  );
}

/** `marksRequired` is for requests. A response always has all its fields. */
function SchemaFields({ schema, marksRequired }: { schema: Schema; marksRequired?: boolean }) {
  const t = useT();
  const fields = objectsIn(schema).flatMap(({ properties, required }) =>
    Object.entries(properties as Record<string, Schema>).map(([name, field]) => ({
      name,
      field,
      isRequired: required?.includes(name),
    })),
  );
  return (
    fields.length > 0 && (
      <ul className="space-y-1 border-l pl-3 text-xs">
        {fields.map(({ name, field, isRequired }, index) => (
          <li key={index} className="space-y-1">
            <p>
              <code className="font-semibold">{name}</code>{" "}
              <span className="text-muted">
                <span lang="en">{typeOf(field)}</span>
                {marksRequired && isRequired && ` · ${t("Required")}`}
                {field.default !== undefined &&
                  ` · ${t("Default: {value}", { value: JSON.stringify(field.default) })}`}
              </span>{" "}
              <span lang="en">{field.description}</span>
            </p>
            <SchemaFields schema={field} marksRequired={marksRequired} />
          </li>
        ))}
      </ul>
    )
  );
}
