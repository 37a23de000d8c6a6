import { median } from "../server";

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median milliseconds of each. They take turns, so that all meet the same machine, and a third of the rounds warm up. */
export async function timeInTurn(
  calls: ((round: number) => Promise<unknown>)[],
  rounds: number,
): Promise<number[]> {
  const times = calls.map(() => new Array<number>());
  for (let round = 0; round < rounds; round++)
    for (const [at, call] of calls.entries()) times[at]!.push(await timed(() => call(round)));
  return times.map((each) => median(each.slice(Math.floor(rounds / 3))));
}

const format = (value?: number) => value?.toFixed(value < 20 ? 1 : 0) ?? "–";

/** Prints this build's figure, the baseline's if it has one, and how many times larger that is. */
export function printRow(name: string, unit: string, [now, before]: number[]): void {
  const ratio = before === undefined ? "" : `${(before / now!).toFixed(2)}×`;
  console.log(
    `${name.padEnd(52)} ${format(now).padStart(8)} ${format(before).padStart(8)} ${unit.padEnd(3)} ${ratio.padStart(7)}`,
  );
}

export function printHeading(title: string): void {
  console.log(`\n${title.padEnd(52)} ${"now".padStart(8)} ${"0.1.0".padStart(8)}`);
}
