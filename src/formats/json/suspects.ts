// A scan has a fixed cost, and most strings are tiny. So the literal search runs once over the whole document,
// and only the scalars in which it finds something get a scan of their own.
import { scannerOf } from "../../search/rules/scanner.js";
import type { Span } from "../../search/span.js";
import { BACKSLASH, isBlank, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "./characters.js";
import { type Parsed, scalarAt, textStart } from "./parsed.js";
import { Kind } from "./tokens.js";

const ESC = 0x1b;

/** Where the literal search finds something, in the unescaped document. */
export function findWindows(parsed: Parsed): number[] {
  const { profile, unescaped } = parsed;
  const windows: number[] = [];
  const text = profile.json.anchorsNumbers ? withQuotedEnds(parsed) : unescaped.bytes;
  scannerOf(profile.rules).eachWindow(text, (at) => windows.push(at));
  return windows;
}

/** Whether that search read the raw text itself, and shows that no rule matches there. */
export function rulesOutRawMatch({ profile, tokens }: Parsed, windows: readonly number[]): boolean {
  const readRaw = !tokens.escaped && !profile.json.anchorsNumbers;
  return readRaw && windows.length === 0 && profile.rules.untriggered.length === 0;
}

/** In order, every scalar that a scan might find something in. `seen` are the spans of scans of the whole document. */
export function findSuspects(parsed: Parsed, windows: readonly number[], seen: readonly Span[]): number[] {
  const { profile, tokens, unescaped } = parsed;
  const suspects: number[] = [];
  const addRange = (first: number, last: number): void => {
    for (let token = Math.max(first, 0); token <= last; token++) if (tokens.isScalar(token)) suspects.push(token);
  };
  if (profile.rules.untriggered.length > 0) {
    addRange(0, tokens.count - 1);
    return suspects;
  }

  const addAt = (unescapedOffset: number): void => {
    const token = scalarAt(parsed, tokens.escapes.toRaw(unescapedOffset));
    if (token >= 0 && token !== suspects.at(-1)) suspects.push(token);
  };
  for (const at of windows) addAt(at);
  // Known values have a search of their own, which those scans ran.
  for (const { rank, start, end } of seen) if (rank < 0) addRange(tokens.at(start), tokens.at(end - 1));
  if (tokens.escaped) {
    // Escape sequences break literals up, and so do the escapes of a document inside a string.
    const text = Buffer.from(unescaped.bytes.buffer, unescaped.bytes.byteOffset, unescaped.bytes.length);
    for (let at = text.indexOf(ESC); at >= 0; at = text.indexOf(ESC, at + 1)) addAt(at);
    for (let token = 0; token < tokens.count; token++) if (mayHoldDocument(parsed, token)) suspects.push(token);
  }
  if (suspects.length < 2) return suspects;
  return suspects.sort((one, other) => one - other).filter((token, index) => token !== suspects[index - 1]);
}

/** Whether the token is a string that opens as an object or a list does. */
export function mayHoldDocument(parsed: Parsed, token: number): boolean {
  const { bytes, tokens, unescaped } = parsed;
  if (!tokens.escaped || tokens.kinds[token] !== Kind.String) return false;
  let first = bytes[tokens.starts[token] + 1];
  if (first === BACKSLASH || isBlank(first)) {
    let at = textStart(parsed, token);
    while (isBlank(unescaped.bytes[at])) at++;
    first = unescaped.bytes[at];
  }
  return first === OPEN_BRACE || first === OPEN_BRACKET;
}

/** The unescaped document with a quote after each number too, since the search takes a quote for a text's end. */
function withQuotedEnds({ tokens, unescaped }: Parsed): Uint8Array {
  const { kinds, ends, count } = tokens;
  const copy = Buffer.allocUnsafe(unescaped.bytes.length + 1);
  copy.set(unescaped.bytes);
  copy[unescaped.bytes.length] = QUOTE;
  for (let token = 0; token < count; token++)
    if (kinds[token] === Kind.Number) copy[tokens.escapes.fromRaw(ends[token])] = QUOTE;
  return copy;
}
