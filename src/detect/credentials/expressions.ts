// Code that is assigned to a sensitive name may hold the secret as a string, wherever in the expression that stands.
//
//   secret = fromHex("…")     key = env("KEY", default="…")     token = isLive ? "…" : "…"     secret = "…" + "…"
import { bytesOf } from "../../bytes.js";
import { QUOTES } from "../../decode/layers.js";
import type { Entry, Joined, Task } from "./entry.js";
import { Sign } from "./judge.js";
import { goOn, readArgumentString } from "./nearby.js";
import { phrases, sees, skip } from "./phrases.js";
import { readValue } from "./values.js";

const MAX_BYTES = 160;
const IN_OPERAND = bytesOf(/[\w$.!&*>-]/);
const IN_BRACKETS = bytesOf(/[^()[\]"'`;{}\r\n\0]/);
const IN_STRING = bytesOf(/[^"'`\r\n\0]/);
const [OPENERS, CLOSERS] = [bytesOf(/[([]/), bytesOf(/[)\]]/)];
/** Outside brackets, anything else ends the expression, and may open the next field. */
const OPERATOR = phrases("::|?.|‹| ›‹¦¦|??|?:›‹| ›| ‹?|:|+|or|else|==|===|!=|!==› ");
/** The string after these is the value itself, whatever its shape. */
const FALLBACK = phrases(" ‹¦¦|??|?:|or› ^'");
/** A form's second field, and no password. */
const NUMBERED_NAME = phrases("L‹1|2›'");
/** Terraform plans a change as `"old" -> "new"`. */
const CHANGE = phrases(" -> ");
const JOINER = phrases("‹| ›‹+|.|&|..›‹| |\n|\n ›^'| if … else ^'");

const joined = (entry: Entry): Joined => ({
  kind: "joined",
  name: entry.name,
  form: entry.form,
});

/** The cursor is after a value's string. Returns the task for the next, if another belongs to the value. */
export function joinNext(entry: Entry): Task | undefined {
  // A string that its line does not close may go on below.
  if (entry.judged?.secret && entry.judged.end === entry.at) return goOn(entry, "below", false);
  if (!skip(entry, CHANGE) && !(entry.judged?.secret && skip(entry, JOINER))) return undefined;
  return joined(entry);
}

export function readJoined(entry: Entry, { name, form }: Joined): Task | undefined {
  [entry.name, entry.form, entry.signs] = [name, form, Sign.Quoted];
  return readValue(entry) ?? joinNext(entry);
}

/** The cursor is at the start of a value that was let through. */
export function readExpression(entry: Entry): Task | undefined {
  const limit = entry.at + MAX_BYTES;
  for (let depth = 0; entry.at < limit && !entry.starved; ) {
    entry.hold = entry.end;
    entry.skipAll(depth > 0 ? IN_BRACKETS : IN_OPERAND, limit);
    if (depth === 0 && skip(entry, FALLBACK)) {
      entry.holdHere();
      return joined(entry);
    }
    if (depth === 0 && skip(entry, OPERATOR)) continue;
    const char = entry.next();
    if (OPENERS[char]) depth++;
    else if (CLOSERS[char] && depth > 0) depth--;
    else if (!QUOTES[char]) break;
    else {
      const next = sees(entry, NUMBERED_NAME) ? undefined : readArgumentString(entry);
      if (next || entry.starved) return next;
      entry.hold = entry.end;
      entry.skipAll(IN_STRING, limit);
      if (entry.next() !== char) break;
    }
  }
  return undefined;
}
