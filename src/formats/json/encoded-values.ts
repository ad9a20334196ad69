// Values that must be unwrapped before the rules can read them.
import { COMMA, latin1 } from "../../bytes.js";
import { borrowRows, ROW, returnRows } from "../../decode/rows.js";
import { willAllocate } from "../../meter.js";
import {
  addMatch,
  addMoved,
  detectorOf,
  endOfMatch,
  type Matches,
  sortMatches,
  startOf,
} from "../../search/matches.js";
import type { Call } from "../format.js";
import { findInText } from "../text.js";
import { opensEncodedText } from "./sieve.js";
import { Kind } from "./tokens.js";
import { type Document, valuesIn, withText } from "./values.js";

const BASE64 = /^[\w+/\r\n-]+={0,2}\r?\n?$/;

/** A string that is base64 of text is hidden whole if that text holds a secret. */
export function findInBase64(call: Call, document: Document, token: number, found: Matches): void {
  const { bytes, tokens } = document;
  const [start, end] = [tokens.start(token) + 1, tokens.end(token) - 1];
  if (!opensEncodedText(bytes, start, end)) return;
  const encoded = withText(document, token, (text) => latin1(text, 0, text.length));
  if (!BASE64.test(encoded)) return;
  willAllocate(2 * encoded.length);
  const { detectors, rules } = call.profile;
  const matches = borrowRows();
  findInText(call, Buffer.from(encoded, "base64"), matches);
  sortMatches(matches, detectors);
  let match = 0;
  // A forged delimiter is none to a model while it is encoded.
  const readsEncoded = (detector: number): boolean =>
    detectors[detector].reader !== undefined || (rules.rules[detector]?.decodes ?? true);
  while (match < matches.length && !readsEncoded(detectorOf(matches, match))) match += ROW;
  if (match < matches.length) addMatch(found, detectorOf(matches, match), start, end);
  returnRows(matches);
}

/** Whether it is an object whose only member is a string. */
export function isWrapper({ tokens }: Document, token: number): boolean {
  return (
    token >= 0 &&
    token + 2 < tokens.count &&
    tokens.kind(token) === Kind.Object &&
    tokens.kind(token + 2) === Kind.String &&
    tokens.after(token) === token + 3
  );
}

/**
 * OTLP wraps each item of a list: `[{"stringValue":"-p"},{"stringValue":"x"}]`. Without the wrappers it
 * reads as any other list of arguments. `seen` has the items that have been read.
 */
export function findInTypedList(call: Call, document: Document, item: number, seen: Set<number>, found: Matches): void {
  const { bytes, tokens } = document;
  if (seen.has(item) || !isWrapper(document, item) || tokens.kind(item - 1) === Kind.Key) return;
  seen.add(item);
  let list = item;
  while (isWrapper(document, list - 3) && !seen.has(list - 3)) list -= 3;
  if (--list < 0 || tokens.kind(list) !== Kind.Array) return;
  const origin = tokens.start(list);
  const items = [...valuesIn(document, list)];
  for (const each of items) seen.add(each);
  if (items.length < 2 || !items.every((each) => isWrapper(document, each))) return;

  willAllocate(tokens.end(list) - origin);
  const plain = Buffer.allocUnsafe(tokens.end(list) - origin);
  const starts: number[] = [];
  let length = 0;
  for (const each of items) {
    plain[length++] = each === list + 1 ? bytes[origin] : COMMA;
    starts.push(length);
    plain.set(bytes.subarray(tokens.start(each + 2), tokens.end(each + 2)), length);
    length += tokens.end(each + 2) - tokens.start(each + 2);
  }
  plain[length++] = bytes[tokens.end(list) - 1];
  const matches = borrowRows();
  findInText(call, plain.subarray(0, length), matches);
  sortMatches(matches, call.profile.detectors);
  for (let match = 0, index = 0; match < matches.length; match += ROW) {
    while (starts[index + 1] <= startOf(matches, match)) index++;
    const shift = tokens.start(items[index] + 2) - starts[index];
    addMoved(
      matches,
      match,
      startOf(matches, match) + shift,
      Math.min(endOfMatch(matches, match) + shift, tokens.contentEnd(items[index] + 2)),
      found,
    );
  }
  returnRows(matches);
}
