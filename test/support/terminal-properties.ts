// Terminal output against a real emulator. The tests run these briefly, and the fuzz command at length.
import assert from "node:assert/strict";
import xterm from "@xterm/headless";
import fc from "fast-check";
import { expandSamples } from "../../src/policy/samples.js";
import { knownOf, limitedTo, OPTIONS, profileOf, scrub, streamed, unary } from "./engine.js";
import { sizes } from "./pattern-properties.js";

const profile = profileOf([
  { pattern: "sk-[A-Za-z0-9_-]{6,}", wordStart: true },
  String.raw`(?:^[ \t]+)?\[NOTE\][^\r\n]*`,
  { pattern: String.raw`pass=(\S+)`, capture: 1, entropy: 0.5 },
  String.raw`[a-z0-9]+@x\.io`,
  String.raw`one\s+two`,
  String.raw`\d{3,}[a-m]?`,
]);
const SECRET = expandSamples("sk-{{A24}}");

/** Sequences that draw nothing and leave the cursor alone, some of them aborted. */
const INERT = [
  "\x1b[0m",
  "\x1b[1;31m",
  "\x1b[38;2;1;2;3m",
  "\x1b[4:3m",
  "\x1b[44m",
  "\x1b(B",
  "\x1b[?25l",
  "\x1b[2 q",
  "\x1b=",
  "\x1b]0;a title\x07",
  "\x1b]8;;http://a.example/\x1b\\\x1b]8;;\x07",
  "\x1b]8;;\x1b\\",
  "\x1bP$qm\x1b\\",
  "\x1b_note\x1b\\",
  "\x1b[12\x18",
  "\x1b]2;cut\x1a",
  "\x1b[3\x1b[7m",
  "\x1b\x1b[32m",
];
const gap = fc.array(fc.constantFrom(...INERT), { maxLength: 2 }).map((sequences) => sequences.join(""));
const spread = (text: string) =>
  fc.tuple(
    ...[...text].map((letter) =>
      fc.oneof(
        { weight: 3, arbitrary: fc.constant(letter) },
        gap.map((before) => before + letter),
      ),
    ),
  );
const line = fc.array(fc.constantFrom("ok ", "雪 ", "task-force ", "10% ", "\r\n", SECRET), {
  minLength: 1,
  maxLength: 8,
});
const screenful = line.chain((words) =>
  fc.tuple(
    ...words.map((word) =>
      word === SECRET ? spread(`${word} `).map((letters) => letters.join("")) : gap.map((before) => before + word),
    ),
  ),
);

async function render(text: string) {
  const terminal = new xterm.Terminal({ cols: 400, rows: 10, allowProposedApi: true, logLevel: "off" });
  // The probe shows which attributes are in force at the end.
  await new Promise((resolve) => terminal.write(`${text}¶`, resolve));
  const screen = terminal.buffer.active;
  const rows = Array.from({ length: screen.length }, (_, row) => screen.getLine(row).translateToString(true));
  const probe = screen.getLine(screen.cursorY).getCell(screen.cursorX - 1);
  const attributes = [probe.getFgColor(), probe.getBgColor(), probe.isBold(), probe.isInverse(), probe.isUnderline()];
  terminal.dispose();
  return { text: rows.join("\n"), attributes };
}

export const secretGoneFromScreen = fc.asyncProperty(screenful, sizes, async (parts, chunkSizes) => {
  const input = parts.join("");
  const output = Buffer.from(streamed(profile, input, chunkSizes).output, "latin1").toString();
  const [before, after] = [await render(input), await render(output)];
  assert.deepEqual(after, { ...before, text: before.text.replaceAll(SECRET, "«0»") });
  assert.equal(output, scrub(profile, input));
});

const FRAGMENTS = [
  ...INERT,
  ...[
    "\x1b",
    "\x1b[",
    "\x1b[3",
    "\x1b]",
    "\x1b]0;",
    "\x1bP",
    "\x07",
    "\x1b\\",
    "\x1b[2C",
    "\x1b[5;1H",
    "\x1b[K",
    "\x18",
    "\x1b[1\n",
  ],
  ...[
    "sk-",
    "abc",
    "def123",
    "s",
    "k-",
    "[NOTE]",
    "NOTE]",
    "pass=",
    "@x.io",
    "one",
    "two",
    " ",
    " ",
    "\r\n",
    "\r",
    "\n",
    "é",
    "«0»",
    "plum-",
    "\b",
    "cc",
    "ttt",
    "plain, ".repeat(90),
    "\x0f",
    "\0",
    "\x1b7",
    "\x1b8",
    "\x1b[?1r",
    "\x1b[123m",
    ".",
    "otter",
  ],
];
const noise = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
const known = knownOf("plum-otter");

const PLAIN_LINES = ["ok\n".repeat(900), "ok\r\n".repeat(2500), "a b\n".repeat(400), " \n".repeat(1200)];
const rareNoise = fc
  .array(fc.tuple(fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 8 }), fc.constantFrom(...PLAIN_LINES)), {
    maxLength: 4,
  })
  .map((parts) => parts.flat(2).join(""));

/** Only a long chunk has stretches that a view passes over, and goes back to the plain scan. */
export const rareEscapesAtAnySplit = fc.property(
  rareNoise,
  noise,
  fc.constantFrom(0, 0, 7, 12),
  (lines, end, columns) => {
    const [input, options] = [lines + end, { ...OPTIONS, columns, known }];
    const whole = unary(profile, input, options);
    for (const size of [499, 9001]) assert.deepEqual(streamed(profile, input, [size], options), whole);
  },
);

export const anyEscapesAtAnySplit = fc.property(
  noise,
  sizes,
  fc.constantFrom(OPTIONS, OPTIONS, limitedTo(24)),
  fc.constantFrom(0, 0, 7, 12),
  fc.boolean(),
  (input, chunkSizes, limits, columns, moves) => {
    const options = { ...limits, columns, known };
    assert.deepEqual(streamed(profile, input, chunkSizes, options, moves), unary(profile, input, options));
  },
);
