// A key may be written as its bytes in decimal. No one number looks like a secret, so it is the list that is known.
import { bytesOf } from "../../bytes.js";
import type { Entry } from "./entry.js";
import { JUDGED_BYTES } from "./measure.js";
import { isContainer, type Name, Strength } from "./names.js";
import { phrases, skip } from "./phrases.js";

const LEAST_BYTES = 12;
const MAX_DIGITS = 3;
const DIGITS = bytesOf(/\d/);
const NEXT_ITEM = phrases(",‹| |\n|\n ›^‹|-›0");
const NEXT_IN_LINE = phrases(",‹| ›^‹|-›0");

/** Java's bytes have a sign. */
function skipByte(entry: Entry): boolean {
  if (entry.holds("-")) entry.at++;
  const digits = entry.skipAll(DIGITS);
  return digits > 0 && digits <= MAX_DIGITS;
}

export function opensByteList(entry: Entry, name: Name): boolean {
  const { at } = entry;
  let count = name.strength < Strength.Secret || isContainer(name) ? -1 : 0;
  while (count >= 0 && count < LEAST_BYTES) count = skipByte(entry) && skip(entry, NEXT_ITEM) ? count + 1 : -1;
  entry.at = at;
  return count > 0;
}

/** Hides the numbers up to the end of their line, as one. Returns whether one was here. */
export function hideBytes(entry: Entry): boolean {
  const { at: start } = entry;
  while (skipByte(entry) && entry.at - start < JUDGED_BYTES && skip(entry, NEXT_IN_LINE));
  entry.form = entry.isInString ? "assignment" : "number";
  return entry.at > start && entry.hideFrom(start, "a list of bytes");
}
