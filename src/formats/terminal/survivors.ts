import type { Tape } from "../../decode/tape.js";
import type { Survivors } from "../../redact/splice.js";
import { Kind, PIECE, pieceAfter } from "./pieces.js";
import type { Rows } from "./rows.js";

/** An OSC's number. A hyperlink also keeps the second `;`, without which the terminal would leave a link open. */
const SELECTOR = /^(?:8;|\d{1,4}(?=;))/;
const MAX_SELECTOR_BYTES = 5;
const OSC_INTRODUCER = 0x5d;

function emptied(input: Tape, start: number, end: number): Uint8Array {
  const from = start - input.base;
  const head = String.fromCharCode(
    ...input.bytes.subarray(from, Math.min(end - input.base, from + MAX_SELECTOR_BYTES)),
  );
  const selector = input.bytes[from - 1] === OSC_INTRODUCER ? SELECTOR.exec(head)?.[0] : undefined;
  return Buffer.from(selector === undefined ? "" : `${selector};`);
}

/** Sequences and wrapped line breaks inside a hidden span are kept, and strings emptied. One that it starts in is not. */
export function survivorsOf(input: Tape, lists: readonly Rows[]): Survivors {
  return (output, hiddenFrom, from, to) => {
    const inside: (readonly number[])[] = [];
    for (const pieces of lists) {
      for (let piece = pieceAfter(pieces, from); piece < pieces.length && pieces.numbers[piece] < to; piece += PIECE) {
        if (pieces.numbers[piece] >= hiddenFrom) inside.push(pieces.numbers.slice(piece, piece + PIECE));
      }
    }
    for (const [start, end, kind] of inside.sort((one, other) => one[0] - other[0])) {
      if (kind !== Kind.Payload)
        output.add(input.bytes, Math.max(start, from) - input.base, Math.min(end, to) - input.base);
      else if (start >= from && start > hiddenFrom) {
        const selector = emptied(input, start, end);
        output.add(selector, 0, selector.length);
      }
    }
  };
}
