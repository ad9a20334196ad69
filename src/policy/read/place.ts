import { ScrubdError } from "../../errors.js";

/** Keys and list indexes, from the top of a file down to one value. */
export type KeyPath = readonly PropertyKey[];

/** The line of the value at a path or, if it is absent, of the nearest thing around it. */
export type LineFinder = (path: KeyPath) => number;

/** A spot in a policy or pack file. Every message about such a file is worded here. */
export class Place {
  constructor(
    readonly file: string,
    readonly lineOf: LineFinder,
    private readonly path: KeyPath = [],
    private readonly rule?: string,
  ) {}

  static atLine(file: string, line: number): Place {
    return new Place(file, () => line);
  }

  at(...keys: KeyPath): Place {
    return new Place(this.file, this.lineOf, [...this.path, ...keys], this.rule);
  }

  inRule(id: string | undefined): Place {
    return new Place(this.file, this.lineOf, this.path, id);
  }

  toString(): string {
    return `${this.file}:${this.lineOf(this.path)}`;
  }

  describe(cause: string): string {
    return `${this}: ${this.rule === undefined ? "" : `rule ${inQuotes(this.rule)}: `}${cause}`;
  }

  error(cause: string): ScrubdError {
    return new ScrubdError("INVALID_ARGUMENT", this.describe(cause));
  }

  /** Runs code that knows nothing of files, and gives its errors this place. */
  run<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof ScrubdError ? this.error(error.message) : error;
    }
  }
}

/** A name from a file, made safe for a message. */
export function inQuotes(name: string): string {
  return JSON.stringify(name);
}

/** Shared pairs of letters, as a share of all pairs, from which a name counts as a slip for another. */
const LEAST_LIKENESS = 0.5;

function letterPairs(name: string): Set<string> {
  const letters = ` ${name.toLowerCase().replace(/[-_]/g, "")} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, index) => letters.slice(index, index + 2)));
}

/** `; did you mean "x"?`, or nothing if no name is close. */
export function suggest(wrong: string, names: Iterable<string>): string {
  const pairs = letterPairs(wrong);
  let best = { hint: "", likeness: 0 };
  for (const name of names) {
    const others = letterPairs(name);
    const shared = [...others].filter((pair) => pairs.has(pair)).length;
    const likeness = (2 * shared) / (pairs.size + others.size);
    if (likeness > best.likeness) best = { hint: `; did you mean ${inQuotes(name)}?`, likeness };
  }
  return best.likeness >= LEAST_LIKENESS ? best.hint : "";
}
