import { DIGITS_PATTERN, PLACEHOLDER_DIGITS, PLACEHOLDER_OPENING } from "../decode/placeholder-shape.js";
import type { Action, Markers } from "../detect/detection.js";
import { flagsOf, unionOf } from "../regex/byte-set.js";
import { compileTest } from "../regex/compile.js";
import { quote } from "../regex/parse.js";
import { labelOf } from "./placeholder.js";
import { MASK, MASK_TAIL_CLASS, PSEUDONYM_DIGITS } from "./replace.js";

/** All that one action can write. */
export interface MarkerShape {
  readonly pattern: string;
  readonly maxBytes: number;
  /** Its first byte. A `Bearer ` before a placeholder does not count, since what follows is a marker by itself. */
  readonly opening: number | undefined;
}

export function fixedShape(text: string): MarkerShape {
  return { pattern: quote(text), maxBytes: Buffer.byteLength(text), opening: Buffer.from(text)[0] };
}

export function shapeOf({ id, action }: { readonly id: string; readonly action: Action }): MarkerShape {
  if (action.kind === "marker") return fixedShape(action.text);
  if (action.kind === "mask")
    return {
      pattern: `${quote(MASK)}${MASK_TAIL_CLASS}{0,${action.keepLast}}`,
      maxBytes: MASK.length + action.keepLast,
      opening: MASK.charCodeAt(0),
    };
  const { pattern, maxBytes, opening } = fixedShape(`[${id}:`);
  return { pattern: `${pattern}[0-9a-f]{${PSEUDONYM_DIGITS}}\\]`, maxBytes: maxBytes + PSEUDONYM_DIGITS + 1, opening };
}

/** Only the labels of these ids count, so that no other text can pass as part of a placeholder. */
export function placeholderShape(ids: readonly string[]): MarkerShape {
  const labels = [...new Set(ids.map(labelOf))];
  const longest = Math.max(...labels.map(({ length }) => length));
  return {
    pattern: `(?:(?i:Bearer|Basic|Token) )?${PLACEHOLDER_OPENING}(?:${labels.join("|")})_${DIGITS_PATTERN}`,
    maxBytes: `Bearer ${PLACEHOLDER_OPENING}_`.length + longest + PLACEHOLDER_DIGITS,
    opening: PLACEHOLDER_OPENING.charCodeAt(0),
  };
}

export function compileMarkers(shapes: readonly MarkerShape[]): Markers {
  // In falling order, a marker comes before each one that is a prefix of it.
  const patterns = [...new Set(shapes.map(({ pattern }) => pattern))].sort().reverse();
  const program = compileTest(patterns.filter((pattern) => pattern !== "").join("|"));
  const openings = new Uint8Array(256);
  for (const { opening } of shapes) if (opening !== undefined) openings[opening] = 1;
  return {
    program,
    bytes: flagsOf(unionOf(program.sets)),
    openings,
    maxBytes: Math.max(...shapes.map(({ maxBytes }) => maxBytes)),
  };
}
