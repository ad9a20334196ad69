// Under a sensitive key the whole value goes, whatever its type.

import { groupOfKey, type KeyGroup } from "../../detect/credentials/sensitive-keys.js";
import { insideMarker } from "../../detect/markers.js";
import { scannerOf } from "../../search/rules/scanner.js";
import type { Span } from "../../search/span.js";
import type { Profile } from "../profile.js";
import type { OwnSpans } from "./context.js";
import { quoteText } from "./escapes.js";
import { type Parsed, textOf, textStart } from "./parsed.js";
import { Kind } from "./tokens.js";

/** Below that of any rule or known value, so that the key's marker is the one shown. */
const KEY_RANK = -2;
/** This group says the least about a value, so a rule that covers the whole value gives the marker instead. */
const GENERAL_GROUP = "credential";
/** A local constant is folded into the loop over all tokens. */
const KEY = Kind.Key;

/** Adds a span to `found` for each value under a sensitive key. */
export function hideSensitiveValues(parsed: Parsed, own: ReadonlyMap<number, OwnSpans>, found: Span[]): void {
  const { profile, tokens, unescaped } = parsed;
  const { kinds, escapes, lastKey } = tokens;
  for (let key = 0; key <= lastKey; key++) {
    if (kinds[key] !== KEY) continue;
    const end = escapes.fromRaw(tokens.contentEnd(key));
    const group = groupOfKey(profile.json.sensitiveKeys, unescaped.bytes, textStart(parsed, key), end);
    if (group === undefined) continue;
    const value = key + 1;
    if (needsHiding(parsed, group, value, own.get(value))) {
      found.push(spanOfValue(group, tokens.contentStart(value), tokens.contentEnd(value), tokens.isString(value)));
    }
    key = tokens.after(value) - 1;
  }
}

function needsHiding(parsed: Parsed, group: KeyGroup, value: number, own: OwnSpans | undefined): boolean {
  const { profile, tokens } = parsed;
  const start = tokens.contentStart(value);
  const end = tokens.contentEnd(value);
  if (tokens.kinds[value] === Kind.Literal || start === end) return false;
  if (yieldsToRule(group) && own?.spans.some((span) => span.start === start && span.end === end)) return false;
  return !(tokens.isString(value) && isHidden(profile, group, textOf(parsed, value)));
}

/** `quoted` says that the span lies between quotes already. */
export function spanOfValue(group: KeyGroup, start: number, end: number, quoted: boolean): Span {
  const marker = quoted ? group.marker : quoteText(group.marker);
  return { rule: group.id, start, end, rank: KEY_RANK, marker, growing: false };
}

export function yieldsToRule(group: KeyGroup): boolean {
  return group.id === GENERAL_GROUP;
}

/** Whether an earlier pass could have left this text under a key of the group. */
export function isHidden(profile: Profile, group: KeyGroup, text: Uint8Array): boolean {
  return yieldsToRule(group) ? isMarker(profile, text) : Buffer.compare(text, group.marker) === 0;
}

export function holdsMarker(parsed: Parsed, token: number): boolean {
  return parsed.tokens.isString(token) && isMarker(parsed.profile, textOf(parsed, token));
}

function isMarker(profile: Profile, bytes: Uint8Array): boolean {
  const tape = { bytes, base: 0, length: bytes.length };
  return insideMarker(scannerOf(profile.rules), tape, { rule: "", start: 0, end: bytes.length }, true) === true;
}
