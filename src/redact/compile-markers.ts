import type { Action, Markers } from "../detect/detection.js";
import { flagsOf, unionOf } from "../regex/byte-set.js";
import { compileTest } from "../regex/compile.js";
import { quote } from "../regex/parse.js";
import { blurredWindow } from "../regex/windows.js";
import { DIGITS_PATTERN, labelOf, PLACEHOLDER_DIGITS, PLACEHOLDER_OPENING } from "./placeholder.js";
import { MASK, MASK_TAIL_CLASS, PSEUDONYM_DIGITS } from "./replace.js";

/** All that one action can write. */
export interface MarkerShape {
  readonly pattern: string;
  readonly maxBytes: number;
}

export function fixedShape(text: string): MarkerShape {
  return { pattern: quote(text), maxBytes: Buffer.byteLength(text) };
}

export function shapeOf({ id, action }: { readonly id: string; readonly action: Action }): MarkerShape {
  if (action.kind === "marker") return fixedShape(action.text);
  if (action.kind === "mask")
    return {
      pattern: `${quote(MASK)}${MASK_TAIL_CLASS}{0,${action.keepLast}}`,
      maxBytes: MASK.length + action.keepLast,
    };
  const { pattern, maxBytes } = fixedShape(`[${id}:`);
  return { pattern: `${pattern}[0-9a-f]{${PSEUDONYM_DIGITS}}\\]`, maxBytes: maxBytes + PSEUDONYM_DIGITS + 1 };
}

/** Only the labels of these ids count, so that no other text can pass as part of a placeholder. */
export function placeholderShape(ids: readonly string[]): MarkerShape {
  const labels = [...new Set(ids.map(labelOf))];
  const longest = Math.max(...labels.map(({ length }) => length));
  return {
    pattern: `(?:(?i:Bearer|Basic|Token) )?${PLACEHOLDER_OPENING}(?:${labels.join("|")})_${DIGITS_PATTERN}`,
    maxBytes: `Bearer ${PLACEHOLDER_OPENING}_`.length + longest + PLACEHOLDER_DIGITS,
  };
}

export function compileMarkers(shapes: readonly MarkerShape[]): Markers {
  // In falling order, a marker comes before each one that is a prefix of it.
  const patterns = [...new Set(shapes.map(({ pattern }) => pattern))].sort().reverse();
  const program = compileTest(patterns.filter((pattern) => pattern !== "").join("|"));
  return {
    program,
    bytes: flagsOf(unionOf(program.sets)),
    openings: flagsOf(blurredWindow(program, [program.start], 1)[0]),
    maxBytes: Math.max(...shapes.map(({ maxBytes }) => maxBytes)),
  };
}
