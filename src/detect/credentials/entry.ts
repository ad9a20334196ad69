// What is known of a name and its value, and how that goes to the judge.
import type { Form } from "./compile.js";
import { type Cursor, END } from "./cursor.js";
import { JUDGED_BYTES, judge, Sign, type Value } from "./judge.js";
import type { Name } from "./names.js";
import type { Rest } from "./tasks.js";
import { FOLDED, SEPARATOR } from "./vocabulary.js";

/** A name, and what is known so far of how its value is written. */
export interface Entry {
  readonly name: Name;
  /** Or a detector. */
  form: Form | number;
  signs: number;
  /** Where the name is, if the step began at it. */
  readonly nameStart: number;
  readonly nameEnd: number;
  /** A byte that ends an unquoted value, as `&` does in a query. */
  delimiter: number;
}

export function entryOf(name: Name, form: Form | number, signs: number, nameStart = -1, nameEnd = -1): Entry {
  return { name, form, signs, nameStart, nameEnd, delimiter: END };
}

/** `RESET_PASSWORD = "reset-password"` gives a name to a name. */
function repeatsName({ nameStart, nameEnd }: Entry, { text, start, end }: Value): boolean {
  let inName = nameEnd;
  for (let at = end - 1; at >= start; at--) {
    if (FOLDED[text[at]] === SEPARATOR) continue;
    do inName--;
    while (inName >= nameStart && FOLDED[text[inName]] === SEPARATOR);
    if (inName < nameStart || FOLDED[text[inName]] !== FOLDED[text[at]]) return false;
  }
  // One word is how the weakest passwords look.
  return end - start > "password".length || text.subarray(start, end).some((byte) => FOLDED[byte] === SEPARATOR);
}

/** Judges a value. If it goes on from the cursor up to a `closer`, returns the task for its rest. */
export function report(cursor: Cursor, entry: Entry, value: Value, closer = END): Rest | undefined {
  const { vocabulary, detectors } = cursor.credentials;
  const { start, end } = value;
  const detector = typeof entry.form === "number" ? entry.form : detectors[entry.form];
  if (cursor.starved || start >= end || detector < 0) return undefined;
  const reasons = cursor.explains ? [] : undefined;
  const secret = judge(
    vocabulary,
    entry.name,
    entry.signs | (repeatsName(entry, value) ? Sign.Echo : 0),
    value,
    reasons,
  );
  cursor.judged = { start, end, detector, secret, reasons };
  return secret && closer !== END ? { step: "rest", closer, next: undefined } : undefined;
}

/** Whether a value has gone on for longer than is judged. */
export function isLong(cursor: Cursor, start: number): boolean {
  return cursor.at - start >= JUDGED_BYTES || (cursor.isCut && cursor.at + 2 >= cursor.end);
}
