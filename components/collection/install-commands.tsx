import { getT } from "@/components/language/get-t";
import { CopyBlock } from "@/components/ui/copy";
import { TextLink } from "@/components/ui/link";
import { joinedName, MARKETPLACE_NAME } from "@/lib/features/agents/marketplace/shared/plugin-name";

export async function InstallCommands({ id }: { id: string }) {
  const t = await getT();
  const plugin = `${joinedName(id)}@${MARKETPLACE_NAME}`;
  /* oxlint-disable skillyard/no-inline-text -- Products and their commands. */
  const commands = {
    "Claude Code": `claude plugin install ${plugin}`,
    Codex: `codex plugin add ${plugin}`,
    [t("Command line")]: `skillyard install --collection ${id}`,
  };
  /* oxlint-enable skillyard/no-inline-text */
  return (
    <>
      <p className="text-muted">
        {t.rich("<link>Connect your agent</link> first. An agent finds new collections when it starts.", {
          link: (text) => <TextLink href="/connect">{text}</TextLink>,
        })}
      </p>
      <dl className="grid grid-cols-1 items-center gap-x-4 gap-y-1.5 sm:grid-cols-[auto_minmax(0,1fr)]">
        {Object.entries(commands).map(([client, command]) => (
          <div key={client} className="contents">
            <dt className="font-medium">{client}</dt>
            <dd>
              <CopyBlock text={command} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
