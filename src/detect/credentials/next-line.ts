// Passes over the prefix of a line that goes on from the one before, which is the model for it.
import { bytesOf, CARRIAGE_RETURN, isBlank } from "../../bytes.js";
import { listedModelOf, readLinePrefix } from "../../decode/line-prefixes.js";
import type { Cursor } from "./cursor.js";

const AFTER_MARK = bytesOf(/[\t"'<]/);

/** Whether a dash is a diff's mark, and no flag's or list's. `above` is the same place in the line before. */
function isRemoved(cursor: Cursor, dash: number, above: number): boolean {
  if (cursor.holds("- ", dash)) return cursor.holds("-  ", dash);
  const opensAlike = cursor.holds("-", above) && !cursor.holds("--", above) && !cursor.holds("- ", above);
  return AFTER_MARK[cursor.byteAt(dash + 1)] === 1 || (opensAlike && !cursor.holds("--", dash));
}

/**
 * Where the text of the line that starts at a place begins, with a blank of its indentation. While its prefix is in doubt
 * the line has none, so that a value in it is held back.
 */
export function afterPrefix(cursor: Cursor, lineStart: number): number {
  const { text } = cursor;
  const breakAt = lineStart - (cursor.before(lineStart - 1) === CARRIAGE_RETURN ? 2 : 1);
  const above = cursor.lineStart(breakAt);
  const model = listedModelOf(text, above, breakAt);
  const line = model ? readLinePrefix(model, text, lineStart, cursor.end, !cursor.mayGrow) : { start: lineStart };
  cursor.starved ||= line === undefined;
  const start = line?.start ?? lineStart;
  const hasMark =
    cursor.holds("+", start) || (cursor.holds("-", start) && isRemoved(cursor, start, above + model.length));
  if (hasMark) return start + 1;
  return start > lineStart && isBlank(text[start - 1]) ? start - 1 : start;
}
