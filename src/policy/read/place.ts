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
    return `${this}: ${this.rule === undefined ? "" : `rule ${quote(this.rule)}: `}${cause}`;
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
export function quote(name: string): string {
  return JSON.stringify(name);
}
