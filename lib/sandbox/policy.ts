/** Everything that a jailed program gets. */
export interface JailPolicy {
  command: [program: string, ...args: string[]];
  environment: Record<string, string>;
  /** Files, and folders with all below them, that it may read and execute. */
  readable: string[];
  writable: string[];
  maySpawn: boolean;
  cpuSeconds: number;
  dataBytes: number;
  fileBytes: number;
}
