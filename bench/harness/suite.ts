export interface Row {
  readonly work: string;
  readonly ours: number;
  readonly theirs: number;
  readonly unit: string;
  readonly baseline: string;
  /** The least ratio of ours to theirs that is wanted, or the greatest if lower is better. */
  readonly target?: number;
  readonly lowerIsBetter?: boolean;
  /** Whether it is one of the rows that the report opens with, and whether the chart shows it too. */
  readonly headline?: "table" | "chart";
}

export interface Corpora {
  readonly logs: Uint8Array;
  readonly source: Uint8Array;
  readonly terminal: Uint8Array;
}

export interface Context {
  readonly corpora: Corpora;
  readonly gitleaksPath?: string;
  /** The Node that the container image has. */
  readonly imageNode?: string;
  /** How long to spend on each comparison. */
  readonly seconds: number;
  row(row: Row): void;
  fact(name: string, value: string): void;
  skip(work: string, why: string): void;
}

export interface Suite {
  /** What a user is doing, as the heading over its rows. */
  readonly title: string;
  run(context: Context): Promise<void>;
}
