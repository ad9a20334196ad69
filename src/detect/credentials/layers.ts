// A name and its value may stand inside a string or a URL, under one or more *layers* of escaping. The reader knows
// none of them. Where it meets the signs of one, it reads again in a view with that layer undone.
//
//   {"out":"db:\n  password: x","n":1}     is read as two lines, which end where the string does
import { AMPERSAND, BACKSLASH, isAlphanumeric, PERCENT, QUOTE } from "../../bytes.js";
import { borrowDecoded, type Decoded, type Decoder } from "../../decode/decoded.js";
import {
  meaning,
  readEscape,
  UNFINISHED,
  undoBackslashes,
  undoDoubledQuotes,
  undoEntities,
  undoPercents,
} from "../../decode/escapes.js";
import { endOf, type Tape, upTo } from "../../decode/tape.js";
import { AFTER_QUOTE, bytesOf, type Cursor, END, QUOTES } from "./cursor.js";
import type { Layer } from "./tasks.js";

/** How each layer is undone, and the bytes that cannot stand bare in it. */
const LAYERS: Readonly<Record<Layer, { undo: Decoder; ends: Uint8Array }>> = {
  '"': { undo: undoBackslashes, ends: bytesOf(/"/) },
  "'": { undo: undoBackslashes, ends: bytesOf(/'/) },
  "`": { undo: undoBackslashes, ends: bytesOf(/`/) },
  json: { undo: undoBackslashes, ends: bytesOf(/"/) },
  backslashes: { undo: undoBackslashes, ends: bytesOf(/\n/) },
  percents: { undo: undoPercents, ends: bytesOf(/[\s&"<>]/) },
  entities: { undo: undoEntities, ends: bytesOf(/["<]/) },
  cell: { undo: undoDoubledQuotes, ends: bytesOf(/"/) },
};

const AFTER_STRING = bytesOf(/[,:}\]]/);
const AFTER_JSON = bytesOf(/[,:}\]\s]/, true);
const BEFORE_STRING = bytesOf(/[,:{[]/);
/** The letters that may stand before a string, as in Python's `b'…'`. */
const STRING_PREFIXES = bytesOf(/[bfruLN@]/);

/** Notes the layer of an escape at this place, if it stands for punctuation or, where `quoteOnly`, for a quote. */
export function noteEscape(cursor: Cursor, at: number, quoteOnly = false): void {
  const { text, end } = cursor;
  const opener = at < cursor.floor ? END : cursor.glance(at - cursor.at);
  if ((opener !== BACKSLASH && opener !== PERCENT && opener !== AMPERSAND) || cursor.starved) return;
  let from = at;
  while (quoteOnly && text[from] === BACKSLASH && cursor.glance(from + 1 - cursor.at) === BACKSLASH) from++;
  const length = readEscape(text, from, end);
  if (length === UNFINISHED) cursor.starved ||= cursor.mayGrow;
  // A manual page's source and a regular expression write `\-`, and neither is a string.
  if (length === 2 && /[^\s"'\\]/.test(String.fromCharCode(meaning.bytes))) return;
  if (length <= 0 || (quoteOnly ? !QUOTES[meaning.bytes] : isAlphanumeric(meaning.bytes))) return;
  cursor.layer ??= opener === BACKSLASH ? "backslashes" : opener === PERCENT ? "percents" : "entities";
}

/** The string that is open at the cursor's anchor: its quote, and where its text starts. */
function enclosure(cursor: Cursor): [Layer, number] | undefined {
  const { text, anchor, floor } = cursor;
  let start = cursor.lineStart(anchor);
  // Where the line's start is out of sight, it is most likely JSON, and a quote's neighbours tell which end it is.
  const isGuess = start === floor && floor > 0;
  let open = isGuess ? QUOTE : 0;
  for (let at = start; at < anchor; at++) {
    const byte = text[at];
    if (byte === BACKSLASH) at++;
    if (!QUOTES[byte]) continue;
    const previous = cursor.before(at);
    const opensJson =
      isGuess && byte === QUOTE && BEFORE_STRING[previous] && at + 1 < anchor && !AFTER_STRING[text[at + 1]];
    const isPrefixed = STRING_PREFIXES[previous] && !isAlphanumeric(cursor.before(at - 1) & 0xff);
    if (byte === open && !opensJson) open = 0;
    else if (opensJson || (open === 0 && (isPrefixed || !isAlphanumeric(previous & 0xff))))
      [open, start] = [byte, at + 1];
  }
  if (open === 0) return undefined;
  return [isGuess && start === floor ? "json" : (String.fromCharCode(open) as Layer), start];
}

/** The layer that a step has shown, and where its text starts. */
export function layerAt(cursor: Cursor): [Layer, number] | undefined {
  const { layer } = cursor;
  const string = layer === "cell" ? undefined : enclosure(cursor);
  return string ?? (layer && [layer, cursor.lineStart(cursor.anchor)]);
}

/** A borrowed view of `[from, to)`, or of less if the layer ends after `at`. `ended` says that no more of it follows. */
export function viewOf(
  layer: Layer,
  source: Tape,
  from: number,
  at: number,
  to: number,
  last: boolean,
): { decoded: Decoded; ended: boolean } {
  const { undo, ends } = LAYERS[layer];
  const { bytes, base } = source;
  let end = at;
  let ended = false;
  for (; end < to && !ended; end++) {
    const byte = bytes[end - base];
    if (undo === undoBackslashes && byte === BACKSLASH) end++;
    else if (QUOTES[byte] && ends[byte] && undo !== undoPercents && undo !== undoEntities) {
      // Whether a quote closes its string shows only in the next byte.
      if (end + 1 === endOf(source) && !last) break;
      const next = end + 1 < endOf(source) ? bytes[end + 1 - base] : END;
      if (layer === "cell" && next === QUOTE) end++;
      else ended = (layer === "json" ? AFTER_JSON : AFTER_QUOTE)[next] === 1;
    } else ended = ends[byte] === 1;
  }
  end = ended ? end - 1 : Math.min(end, endOf(source));
  ended ||= last && end === endOf(source);
  const decoded = borrowDecoded(source, from);
  undo(decoded, upTo(source, end), ended);
  return { decoded, ended };
}
