// The server, and what its made-up admin does there.

import { newInstance } from "@/lib/testing/command-line";
import { signIn } from "@/lib/testing/sign-in";

import { call, publish } from "../team";

export async function startCatalog() {
  const instance = await newInstance();
  const process = await instance.start(["serve"]);
  await instance.addUser("admin@example.com", "admin");
  const admin = { cookie: await signIn(instance.url, "admin@example.com") };
  const ask = <Answer>(route: string, body?: object) => call<Answer>({ instance }, admin, route, body);

  return {
    instance,
    process,
    ask,
    /** The description and the body each name the skill and version, so that a request shows which it holds. */
    release: (name: string, version: string) =>
      publish({ instance }, admin, {
        "SKILL.md": `---\nname: ${name}\ndescription: Use for listed-${name}-${version}.\nmetadata:\n  version: ${version}\n---\n\nSay loaded-${name}-${version}.\n`,
      }),
    yank: (name: string, version: string) =>
      ask(`POST /skills/default/${name}/versions/${version}/yank`, { reason: "For the drill." }),
    collect: (name: string, ...skills: string[]) =>
      ask(`PUT /collections/default/${name}`, { skills: skills.map((skill) => `default/${skill}`) }),
    require: (name: string, group: string) =>
      ask(`PUT /collections/default/${name}/required-for`, { groups: [group] }),
    async remove(collection: string) {
      await ask(`PUT /collections/default/${collection}/required-for`, { groups: [] });
      await ask(`DELETE /collections/default/${collection}`);
    },
    /** Returns a token of a new user, who is alone in a group of the same name. */
    async addEngineer(name: string) {
      await instance.addUser(`${name}@example.com`, "operator", name);
      await ask(`PUT /groups/${name}`, { members: [`${name}@example.com`] });
      return (await instance.run(["admin", "create-token", `${name}@example.com`, "--scope", "run"])).stdout;
    },
  };
}
