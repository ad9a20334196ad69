import { isContinuation, LINE_FEED } from "../../bytes.js";
import { ScrubdError } from "../../errors.js";
import type { Fault } from "./lexer.js";

/** Says where the fault is and what should be there, never what is there. */
export function errorOfFault(bytes: Uint8Array, { offset, expected }: Fault, maxDepth: number): ScrubdError {
  const position = positionOf(bytes, offset);
  if (expected === undefined) return depthError(maxDepth, ` at ${position}`);
  if (isUtf16(bytes)) {
    return new ScrubdError("INVALID_ARGUMENT", `invalid JSON at ${position}: the input is UTF-16; convert it to UTF-8`);
  }
  const ending = offset === bytes.length ? "the input ends early; " : "";
  return new ScrubdError("INVALID_ARGUMENT", `invalid JSON at ${position}: ${ending}expected ${expected}`);
}

export function depthError(maxDepth: number, where = ""): ScrubdError {
  return new ScrubdError(
    "RESOURCE_EXHAUSTED",
    `JSON is nested over the limit of ${maxDepth} levels (maxJsonDepth)${where}`,
  );
}

function positionOf(bytes: Uint8Array, offset: number): string {
  let line = 1;
  let column = 1;
  for (let at = 0; at < offset; at++) {
    if (bytes[at] === LINE_FEED) {
      line++;
      column = 1;
    } else if (!isContinuation(bytes[at])) column++;
  }
  return `line ${line}, column ${column} (byte ${offset})`;
}

function isUtf16([first, second]: Uint8Array): boolean {
  const byteOrderMark = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  return byteOrderMark || (second !== undefined && (first === 0) !== (second === 0));
}
