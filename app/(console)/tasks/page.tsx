import { getT } from "@/components/language/get-t";
import { TASK_STATUS_LABELS, TaskBadge } from "@/components/task/task-badge";
import { Filters } from "@/components/ui/filters";
import { revealHidden } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listTasks } from "@/lib/features/runs/tasks/list-tasks";
import { TASK_STATUSES } from "@/lib/features/runs/tasks/shared/task-view";
import { msg } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { TaskPage } from "./task-page";

export async function generateMetadata({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const { id } = await readQuery(searchParams);
  return { title: id ? t("Task {id}", { id }) : t("Tasks") };
}

export default async function TasksPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  // The id is in the query because it can be any text, and a path can't contain "..".
  if (query.id) return <TaskPage id={query.id} />;
  const { items, nextCursor } = await load(listTasks, {
    status: oneOf(TASK_STATUSES, query.status),
    cursor: query.cursor,
  });
  return (
    <Page
      title={t("Tasks")}
      lead={t(
        "A task groups related runs, so that they share state and artifacts. Only you can see your tasks.",
      )}
    >
      <Filters
        filters={[
          {
            name: "status",
            label: t("Status"),
            all: t("All statuses"),
            choices: TASK_STATUSES.map((status) => [status, t(TASK_STATUS_LABELS[status])]),
          },
        ]}
      />
      <Table
        rows={items}
        empty={
          query.status ? (
            <NoMatch title={t("No matching tasks")} path="/tasks" />
          ) : (
            <Empty title={t("No tasks yet")}>
              {t("Enter a task name when you run a skill, or send a taskId with a run through the API.")}
            </Empty>
          )
        }
        rowKey={({ id }) => id}
        rowHref={({ id }) => withQuery("/tasks", { id })}
        columns={[
          {
            heading: t("Task"),
            grows: true,
            cell: ({ id, updatedAt }) => (
              <>
                <TitleLink href={withQuery("/tasks", { id })}>{revealHidden(id)}</TitleLink>
                <p className="text-xs text-muted lg:hidden">
                  <Time at={updatedAt} />
                </p>
              </>
            ),
          },
          { heading: t("Status"), cell: (task) => <TaskBadge {...task} /> },
          {
            heading: t(msg("task_created_heading", "Created")),
            secondary: true,
            numeric: true,
            cell: (task) => <Time at={task.createdAt} />,
          },
          {
            heading: t("Last activity"),
            secondary: true,
            numeric: true,
            cell: (task) => <Time at={task.updatedAt} />,
          },
        ]}
      />
      <Pager path="/tasks" query={query} nextCursor={nextCursor} />
    </Page>
  );
}
