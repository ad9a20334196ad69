import { expect, test } from "vitest";
import { beginAt, newDecoded } from "../../src/decode/decoded.js";
import { newRows } from "../../src/decode/rows.js";
import { tapeOf, upTo } from "../../src/decode/tape.js";
import { State } from "../../src/decode/terminal/codes.js";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { decodeVisible } from "../../src/formats/terminal/visible.js";
import { TERMINAL_BLOCK_BYTES } from "../../src/search/simd/terminal-layout.js";
import { OPTIONS, profileOf } from "../support/engine.js";

const MIXED = "a\x1b[31m\x0f\x1b[Kb\x1b]0;a long title\x07\x1b7\x1b8c\x1b[2Cd\x1b[1\n;1He\x1b8f";
const SHOWN = "ab\nc d\n\ne\nf";

/** The text, and the rows with their offsets counted from `base`. */
function decode(text, base, size) {
  const input = tapeOf(Buffer.from(text), base);
  const own = { state: State.Ground, pieces: newRows(), shownTo: base, maxInvisible: 16, savedAt: undefined };
  const visible = { ...beginAt(newDecoded(), input, base), ...own };
  for (let end = size; end < input.length; end += size) decodeVisible(visible, upTo(input, base + end));
  decodeVisible(visible, input);
  const { tape, seams, pieces } = visible;
  return {
    shown: Buffer.from(tape.bytes.subarray(0, tape.length)).toString(),
    seams: [...seams.numbers.subarray(0, seams.length)].map((offset) => offset - base),
    pieces: [...pieces.numbers.subarray(0, pieces.length)].map((number, at) => (at % 3 ? number - base : number)),
  };
}

test("a block may end at any byte of a sequence", () => {
  for (let inFirst = 0; inFirst <= MIXED.length; inFirst++) {
    const filler = "x".repeat(TERMINAL_BLOCK_BYTES - inFirst - 3);
    const text = `\x1b[m${filler}${MIXED}`;
    const whole = decode(text, 0, text.length);
    expect(whole.shown).toBe(filler + SHOWN);
    expect(whole).toEqual(decode(text, 0, 10_000));
  }
});

test.each(["\x1b", "\x1bM", "\x1b[m\0"])("a block full of %j has room for its rows", (sequence) => {
  const text = sequence.repeat(TERMINAL_BLOCK_BYTES);
  expect(decode(text, 0, text.length)).toEqual(decode(text, 0, 7));
});

test.each([2 ** 30, 2 ** 31, 2 ** 40])("offsets around %d are as good as small ones", (offset) => {
  const text = MIXED.repeat(20);
  for (const size of [1, 300]) expect(decode(text, offset - 400, size)).toEqual(decode(text, 0, text.length));
});

test("streams that take turns with large chunks keep what they hold", () => {
  const profile = profileOf(["sk-[a-z]{6,}"]);
  const streams = ["one", "two"].map((name) => ({
    state: openStream({ ...OPTIONS, columns: 80 }),
    lines: `\x1b[1m${name}\x1b[m\r\n`.repeat(2000),
    output: "",
  }));
  for (const [index, end] of ["sk-\x1b[1mabc", "sk-\x1b[1mabc", ""].entries()) {
    for (const stream of streams) {
      const data = Buffer.from(`${index > 0 ? "def " : ""}${stream.lines}${end}`);
      stream.output += Buffer.from(advanceStream(profile, stream.state, { data, last: end === "" }).output);
    }
  }
  for (const { lines, output } of streams) expect(output).toBe([lines, lines, lines].join("«0»\x1b[1m "));
});
