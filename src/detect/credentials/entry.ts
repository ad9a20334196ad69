// The record that a step of the reader fills in: a name, how its value is written, and what the judge made of that.

import { bytesOf, END } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import { isLinePrefix } from "../../decode/line-prefixes.js";
import type { Credentials, Form } from "./compile.js";
import { Cursor } from "./cursor.js";
import { judge, Sign } from "./judge.js";
import { JUDGED_BYTES, measure, type Value } from "./measure.js";
import { type Name, Strength } from "./names.js";
import { FOLDED, listsOf, SEPARATOR, WORD_LISTS } from "./vocabulary.js";

/** What a step leaves for a later one. Plain data, since a stream's state travels between threads. */
export type Task = Added | Answer | Collection | Command | Column | Joined | Nearby | Rest;

/** More words after a secret that was found near a name, or more lines below one. */
export interface Nearby {
  readonly kind: "nearby" | "below";
  readonly name: Name;
  readonly form: Form | number;
  readonly isCall: boolean;
}

/** The next string of a value that is written as several. */
export interface Joined {
  readonly kind: "joined";
  readonly name: Name;
  readonly form: Form | number;
}

/** The line that a diff adds in the place of one with a named value. */
export interface Added {
  readonly kind: "added";
  readonly name: Name;
  readonly form: Form | number;
  readonly signs: number;
  /** What stands between the line's indentation and the value. */
  readonly lead: string;
}

/** The cells below a name in a table's header. */
export interface Column {
  readonly kind: "cell";
  readonly name: Name;
  readonly delimiter: string;
  /** Its place in a row, and how many cells a row has. */
  readonly index: number;
  readonly cells: number;
  readonly signs: number;
}

/** The words of a command that have yet to be read. */
export interface Command {
  readonly kind: "command";
  readonly program: string;
  /** For each of its usages, how many of the words have come. */
  readonly met: readonly number[];
  /** Within a word: the quote that is open. */
  readonly quote: number | undefined;
  /** How many more lines that quote may stay open. */
  readonly left: number;
}

/** What a script answers to a prompt, after the prompt's string. */
export interface Answer {
  readonly kind: "answer";
  readonly name: Name;
}

export interface Collection {
  readonly kind: "line" | "item";
  readonly name: Name;
  /** The prefix of the name's line. */
  readonly model: string;
  /** How many brackets are open. With none, indentation says how far the collection goes. */
  readonly depth: number;
  /** How many more steps it may take without a secret, so that a bracket which never closes does little harm. */
  readonly left: number;
  /** For lines that are all value: what the line after them opens with, or nothing if that is indented less. */
  readonly block: string | undefined;
  /** The depth or the indent from which items belong to a harmless key, as the names under a schema's `required` do. */
  readonly harmlessFrom: number | undefined;
  /** Whether its numbers are the bytes of one key. */
  readonly isBytes?: boolean;
}

/** The remainder of a hidden value that is too long to judge whole. */
export interface Rest {
  readonly kind: "rest";
  readonly extent: "word" | "line";
  readonly quote: number;
  readonly next: Task | undefined;
}

export interface Judged {
  readonly start: number;
  readonly end: number;
  readonly detector: number;
  readonly secret: boolean;
  readonly reasons: readonly string[] | undefined;
}

/** What a program's secret argument is judged under. */
export const ARGUMENT: Name = { strength: Strength.Password, lists: 0, vague: false, detector: undefined };

const EXPORTS = ["export ", "set "];
const CAPITALS = bytesOf(/[A-Z]/);

export class Entry extends Cursor {
  name = ARGUMENT;
  /** Both are -1 if the step did not begin at the name. */
  nameStart = -1;
  nameEnd = -1;
  /** Where the gap after the name and its quote starts. */
  anchor = 0;
  /** Or a detector. */
  form: Form | number = "assignment";
  signs = 0;
  /** A character that ends an unquoted value, as `&` does in a query. */
  delimiter = END;
  /** The first place where a value may start. */
  hold = 0;
  judged: Judged | undefined;

  constructor(
    readonly credentials: Credentials,
    private readonly explains: boolean,
  ) {
    super();
  }

  holdHere(): void {
    if (this.at < this.hold) this.hold = this.at;
  }

  /** Whether only line prefixes stand before the name, or a word that exports it. */
  opensLine(): boolean {
    if (this.nameStart < 0) return true;
    const lineStart = this.lineStart(this.nameStart);
    const exports = EXPORTS.find((word) => this.holds(word, this.nameStart - word.length)) ?? "";
    const start = this.nameStart - exports.length - QUOTES[this.before(this.nameStart)];
    return isLinePrefix(this.text, lineStart, start);
  }

  /** Judges the text from `start` to the cursor. What is too long to judge goes on to the end of its extent. */
  reportFrom(start: number, extent: Rest["extent"]): Rest | undefined {
    return this.report(measure(this.text, start, this.at), this.at - start >= JUDGED_BYTES ? extent : undefined);
  }

  /** Judges a value. If it goes on from the cursor to the end of a word or a line, returns the task for that. */
  report(value: Value, extent?: Rest["extent"]): Rest | undefined {
    const { vocabulary } = this.credentials;
    const { start, end } = value;
    const detector = this.detector();
    if (this.starved || start >= end || detector < 0) return undefined;
    const reasons = this.explains ? [] : undefined;
    const isEcho =
      this.repeatsName(value, this.nameEnd) || this.repeatsName(value, this.runStart(this.nameEnd, CAPITALS));
    // A sensitive key that has other uses, such as `cookie`, has none as a pair's name or above a block.
    const isKey =
      this.name.detector !== undefined &&
      this.name.strength < Strength.Secret &&
      (this.form === "pair" || this.form === "block");
    const name = isKey ? { ...this.name, strength: Strength.Secret } : this.name;
    const secret = judge(vocabulary, name, isEcho ? this.signs | Sign.Echo : this.signs, value, reasons);
    this.judged = { start, end, detector, secret, reasons };
    return secret && extent ? { kind: "rest", extent, quote: this.quote, next: undefined } : undefined;
  }

  /** Hides the text from `start` to the cursor unjudged. Returns whether the profile has the rule for that. */
  hideFrom(start: number, reason: string): boolean {
    const detector = this.detector();
    if (detector >= 0 && !this.starved)
      this.judged = { start, end: this.at, detector, secret: true, reasons: [reason] };
    return detector >= 0;
  }

  private detector(): number {
    return typeof this.form === "number" ? this.form : this.credentials.detectors[this.form];
  }

  /** `RESET_PASSWORD = "reset-password"` gives a name to a name. One word is how the weakest passwords look, unless it is a message's. */
  private repeatsName({ text, start, end }: Value, nameEnd: number): boolean {
    let isOneWord = end - start <= "password".length;
    let inName = nameEnd;
    for (let at = end - 1; at >= start; at--) {
      isOneWord &&= FOLDED[text[at]] !== SEPARATOR;
      if (FOLDED[text[at]] === SEPARATOR) continue;
      do inName--;
      while (inName >= this.nameStart && FOLDED[text[inName]] === SEPARATOR);
      if (inName < this.nameStart || FOLDED[text[inName]] !== FOLDED[text[at]]) return false;
    }
    if (inName >= nameEnd) return false;
    return !isOneWord || (listsOf(this.credentials.vocabulary, text, start, end) & WORD_LISTS.message) !== 0;
  }
}
