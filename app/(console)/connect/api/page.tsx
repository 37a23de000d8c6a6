import { ConnectPage } from "@/app/(console)/connect/connect-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { Filters } from "@/components/ui/filters";
import { Empty, List } from "@/components/ui/layout";
import { pageOfList, Pager } from "@/components/ui/pager";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { ENDPOINT_TAGS, type EndpointTag, listEndpoints } from "@/lib/surfaces/rest/openapi";
import { currentPerson } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { EndpointRow } from "./endpoint-row";

export const generateMetadata = pageTitle(phrase("HTTP API"));

// oxlint-disable-next-line skillyard/no-inline-text -- An HTTP header.
const AUTHORIZATION = "Authorization: Bearer TOKEN";
const PAGE_ENDPOINTS = 50;
const DOCUMENT_PATH = "/api/v1/openapi.json";
// oxlint-disable-next-line skillyard/no-inline-text -- A key of TOPICS.
const DEFAULT_TOPIC = "Runs";

const TOPICS: Record<EndpointTag, Message> = {
  Agents: phrase("Agents"),
  Runs: phrase("Runs"),
  "Tasks and schedules": phrase("Tasks and schedules"),
  Routing: phrase("Routing"),
  Skills: msg("skills_field", "Skills"),
  Versions: phrase("Versions"),
  Sources: phrase("Sources"),
  Reports: phrase("Reports"),
  Administration: phrase("Administration"),
};

export default async function ApiPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [query] = await Promise.all([readQuery(searchParams), currentPerson()]);
  const words = query.q?.toLowerCase().split(/\s+/);
  const topic = oneOf(ENDPOINT_TAGS, query.topic) ?? (words ? undefined : DEFAULT_TOPIC);
  const endpoints = listEndpoints().filter(({ tag, method, path, operation }) => {
    const text = `${method} ${path} ${operation.summary}`.toLowerCase();
    return (!topic || tag === topic) && (words ?? []).every((word) => text.includes(word));
  });
  const page = pageOfList(endpoints, query.cursor, PAGE_ENDPOINTS);
  return (
    <ConnectPage current="api">
      <p className="max-w-3xl wrap-anywhere text-muted">
        {t.rich(
          "Paths are relative to <code>{base}</code>. Send JSON with the header <code>{header}</code>. Errors are RFC 9457 problem details with a stable code. This page is generated from <link>the OpenAPI 3.1 document</link>.",
          {
            base: `${readSettings().url}/api/v1`,
            header: AUTHORIZATION,
            code: (text) => <code className="text-xs">{text}</code>,
            link: (text) => (
              <a className="link" href={DOCUMENT_PATH}>
                {text}
              </a>
            ),
          },
        )}
      </p>
      <Filters
        filters={[
          { type: "search", name: "q", label: t("Search all endpoints") },
          {
            name: "topic",
            label: t("Topic"),
            all: words ? t("All topics") : t(TOPICS[DEFAULT_TOPIC]),
            choices: ENDPOINT_TAGS.filter((tag) => words || tag !== DEFAULT_TOPIC).map((tag) => [
              tag,
              t(TOPICS[tag]),
            ]),
          },
        ]}
      />
      {endpoints.length === 0 ? (
        <Empty title={t("No matching endpoints")}>
          {t("Try part of a path, or a word such as “publish”.")}
        </Empty>
      ) : (
        <List>
          {page.items.map(({ operation, method, path, takesArchive }) => (
            <EndpointRow
              key={operation.name}
              summary={operation.summary}
              {...{ method, path, takesArchive }}
            />
          ))}
        </List>
      )}
      <Pager path="/connect/api" query={query} nextCursor={page.nextCursor} />
    </ConnectPage>
  );
}
