/** Names the file that lists an approved run's moments, a line each. The last line is the present one. */
export const MOMENTS_VARIABLE = "SKILLYARD_MOMENTS";

/** What a run's random ids and its clock come from. */
export interface Moment {
  seed: string;
  /** While the run is being replayed: the time that it was then, in milliseconds. Null for the real time. */
  clock: number | null;
}
