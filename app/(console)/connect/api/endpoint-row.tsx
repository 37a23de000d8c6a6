import { ChevronRight } from "lucide-react";
import type { z } from "zod";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import type { Endpoint } from "@/lib/surfaces/rest/openapi";

export function EndpointRow({
  method,
  path,
  operation,
  access,
  parameters,
  takesArchive,
  takesFile,
  body,
  output,
}: Endpoint) {
  const t = useT();
  const others = parameters.filter((parameter) => parameter.in !== "path");
  const query = {
    properties: Object.fromEntries(others.map(({ name, schema }) => [name, schema])),
    required: others.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <li>
      <details className="group wrap-anywhere">
        <summary className="flex list-none items-start gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-panel">
          <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
          <span className="min-w-0 space-y-0.5">
            <Badge tone={method === "GET" ? "neutral" : "accent"}>{method}</Badge>{" "}
            <span className="font-mono text-xs font-semibold">{path}</span>
            <span lang="en" className="block text-muted">
              {operation.summary}
            </span>
          </span>
        </summary>
        <div className="grid grid-cols-1 gap-4 border-t bg-panel p-3 lg:grid-cols-2">
          <div className="space-y-2">
            <p lang="en" className="text-xs text-muted">
              {access}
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
      </details>
    </li>
  );
}

type Schema = z.core.JSONSchema.JSONSchema;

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
