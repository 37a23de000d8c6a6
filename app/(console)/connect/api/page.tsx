import { ConnectPage } from "@/app/(console)/connect/connect-page";
import { SchemaFields } from "@/components/connect/schema-fields";
import { Badge } from "@/components/ui/badge";
import { Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Empty, List } from "@/components/ui/layout";
import { readSettings } from "@/lib/base/settings";
import { type Endpoint, ENDPOINT_TAGS, listEndpoints } from "@/lib/rest/openapi";
import { currentPerson } from "@/lib/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "HTTP API" };

export default async function ApiPage({ searchParams }: { searchParams: SearchParams }) {
  const [query] = await Promise.all([readQuery(searchParams), currentPerson()]);
  const words = query.q?.toLowerCase().split(/\s+/);
  const topic = oneOf(ENDPOINT_TAGS, query.topic) ?? (words ? undefined : "Runs");
  const endpoints = listEndpoints().filter(({ tag, method, path, operation }) => {
    const text = `${method} ${path} ${operation.summary}`.toLowerCase();
    return (!topic || tag === topic) && (words ?? []).every((word) => text.includes(word));
  });
  return (
    <ConnectPage current="api">
      <p className="max-w-3xl wrap-anywhere text-muted">
        Paths are under <span className="font-mono text-xs">{readSettings().url}/api/v1</span>. Send JSON,
        with <span className="font-mono text-xs">Authorization: Bearer TOKEN</span>. An error is an RFC 9457
        problem with a stable code. This page shows{" "}
        {/* oxlint-disable-next-line nextjs/no-html-link-for-pages -- It is no page. */}
        <a className="link" href="/api/v1/openapi.json">
          the OpenAPI 3.1 document
        </a>
        .
      </p>
      <Filters
        filters={[
          { type: "search", name: "q", label: "Search all calls" },
          {
            type: "select",
            name: "topic",
            label: "Topic",
            all: words ? "Any topic" : "Runs",
            choices: choicesOf(ENDPOINT_TAGS.filter((tag) => words || tag !== "Runs")),
          },
        ]}
      />
      {endpoints.length === 0 ? (
        <Empty title="No call matches" />
      ) : (
        <List>
          {endpoints.map((endpoint) => (
            <EndpointRow key={endpoint.operation.name} {...endpoint} />
          ))}
        </List>
      )}
    </ConnectPage>
  );
}

function EndpointRow({ method, path, operation, access, parameters, takesArchive, body, output }: Endpoint) {
  const others = parameters.filter((parameter) => parameter.in !== "path");
  const query = {
    properties: Object.fromEntries(others.map(({ name, schema }) => [name, schema])),
    required: others.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <li>
      <details className="group wrap-anywhere">
        <summary className="space-y-0.5 px-3 py-2.5 -outline-offset-2 hover:bg-panel">
          <Badge tone={method === "GET" ? "neutral" : "accent"}>{method}</Badge>{" "}
          <span className="font-mono text-xs font-semibold">{path}</span>
          <span className="block text-muted">{operation.summary}</span>
        </summary>
        <div className="grid grid-cols-1 gap-4 border-t bg-panel p-3 lg:grid-cols-2">
          <div className="space-y-2">
            <p className="text-xs text-muted">{access}</p>
            {others.length > 0 && (
              <h2 className="font-medium">{others[0]!.in === "header" ? "Header" : "Query"}</h2>
            )}
            <SchemaFields schema={query} marksRequired />
            {(body || takesArchive) && (
              <h2 className="font-medium">Body{takesArchive && ": a zip or a tar.gz"}</h2>
            )}
            {body && <SchemaFields schema={body} marksRequired />}
          </div>
          <div className="space-y-2">
            <h2 className="font-medium">Answer{!output && ": a file"}</h2>
            {output && <SchemaFields schema={output} />}
          </div>
        </div>
      </details>
    </li>
  );
}
