// What takes the place of a merged span.
import { latin1 } from "../bytes.js";
import type { Detector } from "../detect/detection.js";
import { spend } from "../meter.js";

export const MASK = "****";
/** What a mask may keep: ASCII that is safe inside quotes, so that the text around the mask still parses. */
export const MASK_TAIL_CLASS = String.raw`[!#-&(-\[\]-~]`;
export const PSEUDONYM_DIGITS = 16;

const MASK_TAIL = new RegExp(`${MASK_TAIL_CLASS}*$`);
const HMAC_STEPS = 3000;

export function markerOf(id: string): string {
  return `[REDACTED:${id}]`;
}

/** Whether the replacement is made from the value, which must then be held until it is whole. */
export function needsValue({ action }: Detector): boolean {
  return action.kind !== "marker";
}

export function replacementOf({ id, action, marker }: Detector, value: Uint8Array): Uint8Array {
  if (action.kind === "marker") return marker;
  if (action.kind === "mask") {
    // A short value would be given away by its own tail.
    const kept = value.length >= action.keepLast * 2 ? action.keepLast : 0;
    return Buffer.from(MASK + MASK_TAIL.exec(latin1(value, value.length - kept, value.length))?.[0]);
  }
  spend(HMAC_STEPS);
  // Loaded on first use, since it would be a tenth of every command's start-up.
  const { createHmac } = process.getBuiltinModule("node:crypto");
  const digest = createHmac("sha256", action.key).update(value).digest("hex");
  return Buffer.from(`[${id}:${digest.slice(0, PSEUDONYM_DIGITS)}]`);
}
