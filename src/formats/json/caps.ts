import { BACKSLASH, isContinuation, slice } from "../../bytes.js";
import { readEscape } from "../../decode/escapes.js";
import type { Sink } from "../../redact/writer.js";
import type { JsonSettings } from "../profile.js";
import { Kind, type Tokens } from "./tokens.js";
import type { Document } from "./values.js";

const ELLIPSIS = Buffer.from("…");
const LIST_NOTE = /^"… \(\d{1,15} more\)"$/;

export function hasCaps({ maxStringLength, maxListItems }: JsonSettings): boolean {
  return Number.isFinite(maxStringLength) || Number.isFinite(maxListItems);
}

/** Cuts long strings and lists short, but for those that an earlier pass has cut. */
export function cutToCaps({ bytes, tokens }: Document, settings: JsonSettings, sink: Sink): void {
  // The surplus items of the lists that we are in, the innermost last.
  const surpluses: Surplus[] = [];
  let token = 0;
  while (token < tokens.count) {
    if (surpluses.length > 0 && surpluses[surpluses.length - 1].first === token) {
      const { first, last, count } = surpluses.pop() as Surplus;
      const start = tokens.start(first);
      const end = tokens.end(last);
      if (count > 1 || !LIST_NOTE.test(Buffer.from(slice(bytes, start, end)).toString())) {
        sink.edit(start, end, Buffer.from(`"… (${count} more)"`));
      }
      token = tokens.after(last);
      continue;
    }
    if (tokens.isString(token)) {
      cutString(bytes, tokens.contentStart(token), tokens.contentEnd(token), settings.maxStringLength, sink);
    } else if (tokens.kind(token) === Kind.Array) {
      const surplus = surplusOf(tokens, token, settings.maxListItems);
      if (surplus) surpluses.push(surplus);
    }
    token++;
  }
}

/** The items of a list that are past the cap. */
interface Surplus {
  readonly first: number;
  readonly last: number;
  readonly count: number;
}

function surplusOf(tokens: Tokens, list: number, maxItems: number): Surplus | undefined {
  if (tokens.end(list) - tokens.start(list) <= maxItems) return undefined;
  const end = tokens.after(list);
  let first = 0;
  let last = 0;
  let items = 0;
  for (let item = list + 1; item < end; item = tokens.after(item)) {
    if (items++ === maxItems) first = item;
    last = item;
  }
  return items > maxItems ? { first, last, count: items - maxItems } : undefined;
}

function cutString(bytes: Uint8Array, start: number, end: number, maxLength: number, sink: Sink): void {
  if (end - start <= maxLength) return;
  let at = start;
  for (let length = 0; length < maxLength && at < end; length++) at = characterEnd(bytes, at);
  if (at < end && !ELLIPSIS.equals(slice(bytes, at, end))) sink.edit(at, end, ELLIPSIS);
}

/** A byte that is part of no UTF-8 character counts as one of its own. */
function characterEnd(bytes: Uint8Array, start: number): number {
  if (bytes[start] === BACKSLASH) return start + readEscape(bytes, start, bytes.length);
  const limit = start + Math.min(4, Math.clz32(~(bytes[start] << 24)));
  let at = start + 1;
  while (at < limit && isContinuation(bytes[at])) at++;
  return at;
}
