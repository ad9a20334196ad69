// Inside a hidden span, sequences and wrapped line breaks stay and strings are emptied, so the terminal's state is right
// afterwards. A sequence that the span starts in does not stay.
import { latin1, NO_BYTES } from "../../bytes.js";
import { ROW } from "../../decode/rows.js";
import type { Tape } from "../../decode/tape.js";
import { Kind } from "../../decode/terminal/codes.js";
import { kindOf, type Pieces, pieceAfter, pieceEnd, pieceStart } from "../../decode/terminal/pieces.js";
import type { Layout } from "../../redact/splice.js";

/** An OSC's number. A hyperlink also keeps the second `;`, without which the terminal would leave a link open. */
const SELECTOR = /^(?:8;|\d{1,4}(?=;))/;
const MAX_SELECTOR_BYTES = 5;
const OSC_INTRODUCER = 0x5d;

function emptied({ bytes, base }: Tape, start: number, end: number): Uint8Array {
  if (bytes[start - base - 1] !== OSC_INTRODUCER) return NO_BYTES;
  const selector = SELECTOR.exec(latin1(bytes, start - base, Math.min(end, start + MAX_SELECTOR_BYTES) - base));
  return selector ? Buffer.from(`${selector[0]};`) : NO_BYTES;
}

/** In order, the pieces of both lists that reach into the range and do not start before the span. */
function* piecesIn(lists: readonly Pieces[], spanStart: number, from: number, to: number): Iterable<readonly number[]> {
  const next = lists.map((pieces) => pieceAfter(pieces, from));
  const startIn = (list: number): number =>
    next[list] < (lists[list]?.length ?? 0) ? pieceStart(lists[list], next[list]) : to;
  for (;;) {
    const list = startIn(1) < startIn(0) ? 1 : 0;
    const start = startIn(list);
    if (start >= to) return;
    if (start >= spanStart) yield [kindOf(lists[list], next[list]), start, pieceEnd(lists[list], next[list])];
    next[list] += ROW;
  }
}

/** `lists` are the sequences, and the wrapped line breaks if the width is known. */
export function layoutOf(input: Tape, lists: readonly Pieces[]): Layout {
  return {
    erase(sink, spanStart, from, to) {
      let at = from;
      for (const [kind, start, end] of piecesIn(lists, spanStart, from, to)) {
        if (start > at) sink.edit(at, start, NO_BYTES);
        at = Math.min(end, to);
        if (kind === Kind.Payload)
          sink.edit(
            Math.max(start, from),
            at,
            start >= from && start > spanStart ? emptied(input, start, end) : NO_BYTES,
          );
      }
      if (to > at) sink.edit(at, to, NO_BYTES);
    },

    gapsIn: (from, to) =>
      [...piecesIn(lists, from + 1, from, to)].flatMap(([, start, end]) => [start, Math.min(end, to)]),
  };
}
