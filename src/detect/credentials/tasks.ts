// What a step of the reader may leave for the next. Plain data, since a stream's state travels between threads.
import type { Name } from "./names.js";

/** A layer of escaping. A string's is known by its quote, and `json` is one whose start is out of sight. */
export type Layer = "json" | '"' | "'" | "`" | "backslashes" | "percents" | "entities" | "cell";

export interface Collection {
  /** At the start of a line, or within one. */
  readonly step: "line" | "item";
  readonly name: Name;
  /** The prefix of the name's line. */
  readonly model: string;
  /** How many brackets are open. With none, indentation says how far the collection goes. */
  readonly depth: number;
  /** How many more steps it may take without a secret, so that a bracket which never closes does little harm. */
  readonly left: number;
  /** For lines that are all value: what the line after them opens with, or nothing if that is indented less. */
  readonly block: string | undefined;
}

export interface Command {
  readonly step: "word";
  readonly program: string;
  /** For each of its usages, how many of the words have been met. -1 once the secret has been too. */
  readonly met: readonly number[];
}

/** The remainder of a hidden value that is too long to judge whole. */
export interface Rest {
  readonly step: "rest";
  /** Its closing quote, `SPACE` for a word, or `SEMICOLON` for all up to a quote or the line's end. */
  readonly closer: number;
  readonly next: Task | undefined;
}

export type Task = { readonly step: "name" } | { readonly step: "program" } | Collection | Command | Rest;
