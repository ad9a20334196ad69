import type { Rule } from "../search/rules/rule-set.js";

export const MASK = "****";
/** What a mask may keep: ASCII that is safe inside quotes, so that the text around the mask still parses. */
export const MASK_TAIL_CLASS = String.raw`[!#-&(-\[\]-~]`;
export const PSEUDONYM_DIGITS = 16;

const MASK_TAIL = new RegExp(`${MASK_TAIL_CLASS}*$`);

/** What takes the place of a value. */
export function replacementOf({ id, action, marker }: Rule, text: Uint8Array, start: number, end: number): Uint8Array {
  if (action.kind === "marker") return marker;
  if (action.kind === "mask") {
    // A short value would be given away by its own tail.
    const kept = end - start >= action.keepLast * 2 ? action.keepLast : 0;
    return Buffer.from(MASK + MASK_TAIL.exec(String.fromCharCode(...text.subarray(end - kept, end)))?.[0]);
  }
  // Loaded on first use, since it would be a tenth of every command's start-up.
  const { createHmac } = process.getBuiltinModule("node:crypto");
  const digest = createHmac("sha256", action.key).update(text.subarray(start, end)).digest("hex");
  return Buffer.from(`[${id}:${digest.slice(0, PSEUDONYM_DIGITS)}]`);
}
