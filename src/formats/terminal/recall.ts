// The memory's part in scanning a live terminal's bytes: it learns each match, and masks the pieces that come again.
import { BACKSPACE, findByte, SPACE } from "../../bytes.js";
import { decodedOffset, sourceStart } from "../../decode/decoded.js";
import { ROW } from "../../decode/rows.js";
import { endOf, type Tape } from "../../decode/tape.js";
import { endOfMatch, startOf } from "../../search/matches.js";
import type { Revise, Text } from "../text.js";
import type { Masks } from "./masks.js";
import { findPieces, isDistinctive, type Memory, PIECE_BYTES, remember } from "./memory.js";

/** Whether a match has a backspace in it. Its bytes are then not what was shown, and may be two commands of a history. */
export function wasEdited({ bytes, base }: Tape, start: number, end: number): boolean {
  return findByte(bytes, BACKSPACE, Math.max(start - base, 0), end - base) < end - base;
}

/**
 * For one step's `readText`. It holds nothing back, so a piece that comes in two steps may show up to 7 bytes. Pieces
 * that read as words are let be: with `postgres` for a password, they would be all over a log.
 */
export function recall(text: Text, memory: Memory, masks: Masks, sent: number): Revise {
  let { readTo } = text;
  return (matches, input, hold) => {
    const { visible, unwrapped } = text.terminal ?? {};
    const views = [visible, unwrapped].flatMap((view) => view?.decoded ?? []);
    const tape = views.at(-1)?.tape ?? input;
    const indexOf = (offset: number): number =>
      Math.max(views.reduce((at, view) => decodedOffset(view, at), offset) - tape.base, 0);
    for (let match = 0; match < matches.length; match += ROW) {
      const [start, end] = [startOf(matches, match), endOfMatch(matches, match)];
      if (!wasEdited(input, start, end)) remember(memory, tape.bytes, indexOf(start), indexOf(end));
    }

    let maskedTo = 0;
    findPieces(memory, tape.bytes, Math.max(indexOf(readTo) - PIECE_BYTES + 1, 0), tape.length, (end) => {
      if (end - 1 !== maskedTo && !isDistinctive(tape.bytes, end - PIECE_BYTES, end)) return;
      for (let at = Math.max(end - PIECE_BYTES, maskedTo); at < end; at++) {
        const offset = views.reduceRight((shown, view) => sourceStart(view, shown), tape.base + at);
        if (tape.bytes[at] > SPACE && tape.bytes[at] < 0x80 && offset >= sent) masks.add(offset);
      }
      maskedTo = end;
    });
    readTo = endOf(input);
    return hold;
  };
}
