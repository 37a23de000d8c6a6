// How many runs a worker takes. A run that only waits costs memory but no processor, so the two are counted apart.

import { countBy, sumBy, uniqBy } from "es-toolkit";

import type { Usage } from "@/lib/engine/sandbox/supervision/watchdog";

export interface CapacityLimits {
  runs: number;
  /** How many may use the processor at once. */
  busyRuns: number;
  memoryBytes: number;
}

/** A full worker still starts a run whose lane has fewer than this many here, out of its reserve. */
const LIGHT_LANE_RUNS = 2;
/** The limits with the reserve, as multiples. The memory budget includes its reserve. */
const WITH_RESERVE = { runs: 1.25, busyRuns: 2 };
const MEMORY_BEFORE_RESERVE = 0.8;
/** The weight of the latest sample in a run's load. */
const SAMPLE_WEIGHT = 0.4;

/** A run in a worker's hands. It counts as busy until it is seen to wait. */
export interface Place {
  lane: string;
  usage: Usage;
  /** The skill's files, which the worker holds until the run ends. Several runs may share them. */
  code?: { files: object; bytes: number };
  inputBytes?: number;
  /** The recent share of time in which it wanted the processor, as in a load average. */
  load: number;
}

export class Capacity {
  readonly #places = new Set<Place>();

  constructor(private readonly limits: CapacityLimits) {}

  take(lane: string): Place {
    const place = { lane, usage: { isBusy: true, bytes: 0 }, load: 1 };
    this.#places.add(place);
    return place;
  }

  free(place: Place): void {
    this.#places.delete(place);
  }

  /** Call this at a steady rate. */
  sample(): void {
    for (const place of this.#places) place.load += SAMPLE_WEIGHT * (Number(place.usage.isBusy) - place.load);
  }

  /** The lanes that may not start another run now. */
  fullLanes(): string[] | "all" {
    const places = [...this.#places];
    const { runs, busyRuns, memoryBytes } = this.limits;
    const busy = Math.round(sumBy(places, ({ load }) => load));
    const copies = uniqBy(places, ({ code }) => code?.files);
    const bytes =
      sumBy(places, ({ usage, inputBytes = 0 }) => usage.bytes + inputBytes) +
      sumBy(copies, ({ code }) => code?.bytes ?? 0);
    if (places.length < runs && busy < busyRuns && bytes < MEMORY_BEFORE_RESERVE * memoryBytes) return [];
    if (places.length >= WITH_RESERVE.runs * runs || busy >= WITH_RESERVE.busyRuns * busyRuns) return "all";
    if (bytes >= memoryBytes) return "all";
    const counts = countBy(places, ({ lane }) => lane);
    return Object.keys(counts).filter((lane) => counts[lane]! >= LIGHT_LANE_RUNS);
  }
}
