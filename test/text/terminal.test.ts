import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { advanceStream, openStream } from "../../src/formats/sanitize.js";
import { loadProfile } from "../../src/policy/load.js";
import { expandSamples } from "../../src/policy/samples.js";
import { expectOutput, readCases } from "../support/cases.js";
import { limitedTo, OPTIONS, profileOf, scrub, streamed, unary } from "../support/engine.js";
import { openEmulator } from "../support/screens.js";
import { anyEscapesAtAnySplit, rareEscapesAtAnySplit, secretGoneFromScreen } from "../support/terminal-properties.js";

const builtIn = await loadProfile("agent");

test.each(readCases("terminal"))("$name, at every split", (example) => {
  const options = { ...OPTIONS, columns: example.columns };
  expectOutput(example, scrub(builtIn, example.in, options));
  const whole = unary(builtIn, example.in, options);
  expect(streamed(builtIn, example.in, [1], options, true)).toEqual(whole);
  for (let cut = 1; cut < example.in.length; cut++)
    expect(streamed(builtIn, example.in, [cut, Infinity], options)).toEqual(whole);
});

test("an emulator shows the secret gone, and the other text and the attributes unchanged", async () => {
  await fc.assert(secretGoneFromScreen, { seed: 5, numRuns: 200 });
});

test("whatever xterm.js draws as an unbroken token is hidden as one", async () => {
  const characters = (low, high) => Array.from({ length: high - low + 1 }, (_, at) => String.fromCharCode(low + at));
  const csi = ["", "0", "1", "?", "?1", ">1", "<", "=1;2", "1 ", "1$", "!", "?1$"];
  const inserts = [
    ...[...characters(0, 0x1a), ...characters(0x1c, 0x1f), "\x7f", "\0\x07\0"],
    ...["", " ", "#", "%", "("].flatMap((intermediate) =>
      characters(0x30, 0x7e).map((final) => `\x1b${intermediate}${final}`),
    ),
    ...csi.flatMap((head) => characters(0x40, 0x7e).map((final) => `\x1b[${head}${final}`)),
    ...["\x1b7\x1b8", "\x1b[s\x1b[u", "\x1b7\x1b[1m\x1b8", "\x1b[s\x1b8"],
  ];
  const token = expandSamples("ghp_{{A36}}");
  const emulator = openEmulator(80, 9);
  const texts = inserts.map((insert) => `a ${token.slice(0, 10)}${insert}${token.slice(10)} b`);
  const unbroken = [];
  for (const text of texts)
    emulator.terminal.write(
      `\x18\x1bc\x1b[5;9H${text}`,
      () => emulator.rows()[4].includes(token) && unbroken.push(text),
    );
  await emulator.write("");
  expect(unbroken.length).toBeGreaterThan(800);
  expect(unbroken.filter((text) => scrub(builtIn, text).includes(token.slice(-8)))).toEqual([]);
});

test("any mix of sequences gives the unary result at any split", () => {
  fc.assert(anyEscapesAtAnySplit, { seed: 6, numRuns: 1500 });
});

test("so do sequences and wraps that lie far apart", () => {
  fc.assert(rareEscapesAtAnySplit, { seed: 7, numRuns: 200, examples: [["", "def123def123otterpass=[NOTE]\r\n", 7]] });
});

test("a wrapped value is hidden far below the line that makes it a secret", () => {
  const value = expandSamples("{{A36}}");
  const input = `kind: Secret\r\ndata:\r\n${"  a: YWJj\r\n".repeat(300)}  b: ${value.slice(0, 15)}\r\n${value.slice(15)}\r\n`;
  expect(scrub(builtIn, input, { ...OPTIONS, columns: 20 })).not.toContain(value.slice(-8));
});

test("a stream is plain again once its sequences have stopped, and reads the next as the first", () => {
  const state = openStream(OPTIONS);
  const print = (text) => Buffer.from(advanceStream(builtIn, state, { data: Buffer.from(text) }).output).toString();
  for (const chunk of ["\x1b[0m", `${"all is well\n".repeat(1000)}a sk-ab`]) print(chunk);
  expect(state.reader).toMatchObject({ terminal: undefined });
  expect(print("c\x1b[1mdefgh\n")).toBe("sk-***\x1b[1m\n");
});

const profile = profileOf([
  { pattern: "sk-\\w{6,}", wordStart: true },
  "[a-z0-9]+@x\\.io",
  "#[^\\r\\n]*",
  { pattern: "pw=(\\S+)", capture: 1 },
  "one\\s+two",
]);

function both(input, options = OPTIONS) {
  expect(streamed(profile, input, [1], options)).toEqual(unary(profile, input, options));
  return scrub(profile, input, options);
}

describe("a sequence inside a secret", () => {
  test.each([
    ["CSI", "\x1b[38:2::1:2:3m"],
    ["CSI with intermediates", "\x1b[?1$p"],
    ["CSI with DEL and NUL", "\x1b[3\x7f\x001m"],
    ["a character set", "\x1b(0"],
    ["a reset with SI", "\x1b[m\x0f"],
    ["padding", "\x1b[K\x00\x00"],
    ["a bare escape", "\x1b="],
    ["cancelled", "\x1b[12\x18"],
    ["substituted", "\x1b(\x1a"],
    ["aborted by another", "\x1b[1\x1b[m"],
    ["a link's end", "\x1b]8;;\x1b\\"],
  ])("survives: %s", (_name, sequence) => expect(both(`sk-abc${sequence}def.`)).toBe(`«0»${sequence}.`));

  test.each([
    ["OSC to BEL", "\x1b]0;title\x07", "\x1b]0;\x07"],
    ["a link", "\x1b]8;id=1;file:///a\x1b\\", "\x1b]8;;\x1b\\"],
    ["DCS, which BEL does not end", "\x1bPq\x07x\x1b\\", "\x1bP\x1b\\"],
    ["SOS", "\x1bXa\x1b\\", "\x1bX\x1b\\"],
    ["PM", "\x1b^a\x18", "\x1b^\x18"],
    ["APC", "\x1b_a\x1b\\", "\x1b_\x1b\\"],
  ])("is emptied: %s", (_name, sequence, emptied) => expect(both(`sk-abc${sequence}def.`)).toBe(`«0»${emptied}.`));
});

test.each([
  ["a lone NUL or BEL is nothing", "sk-a\0bc\x07def.", "«0»."],
  ["a word starts after one", "a\0sk-abcdef\0.", "a\0«0»\0."],
  ["a NUL before a name and its value parts them", "A=sk-abcdef\0HOME=/a\0", "A=«0»\0HOME=/a\0"],
  ["so does one before an option", "sk-abcdef\0--all", "«0»\0--all"],
  ["a cursor that is restored after text has moved", "\x1b7a sk-abcdef\x1b8b", "\x1b7a «0»\x1b8b"],
  ["an 8-bit introducer is text", "ě sk-abcdef", "ě «0»"],
  ["a character aborts a sequence", "\x1b[1é sk-abcdef", "\x1b[1é «0»"],
  ["a line end inside a sequence is a line end", "# a\x1b[1\nmb", "«2»\x1b[1\nmb"],
  ["a colour is no part of an address", "\x1b[31mbob@x.io", "\x1b[31m«1»"],
  ["a stray ESC shields no context", "\x1bpw=abc", "\x1bpw=«3»"],
  ["nor does it with colour further on", "\x1bsk-abc\x1b[1mdefgh.", "\x1b«0»\x1b[1m."],
  ["a match in a title ends with it", "\x1b]0;# a\x07$ \x1b]1;# b\x07ls", "\x1b]0;«2»\x07$ \x1b]1;«2»\x07ls"],
  ["words in a title stay words", "\x1b]0;task-scheduler\x07", "\x1b]0;task-scheduler\x07"],
  ["text after an unended string is scanned", "\x1bPa\nb sk-abcdef\n", "\x1bPa\nb «0»\n"],
])("%s", (_name, input, output) => expect(both(input)).toBe(output));

test("a long string lets the letter before it go, and is not hidden with it", () => {
  const image = `s\x1b]1337;${"A".repeat(3000)}\x07.`;
  expect(both(image, limitedTo(32))).toBe(image);
});

test("a candidate that a long string cannot end is hidden at last", () => {
  const rest = `\x1b]0;${"A".repeat(3000)}`;
  expect(both(`one${rest}`, limitedTo(32))).toMatch(/^«4»\x1b\]0;A{2900,}$/);
});

describe("with columns", () => {
  const narrow = { ...OPTIONS, columns: 8 };
  test.each([
    ["CR LF", "a sk-abc\r\ndef b", "a «0»\r\n b"],
    ["LF alone", "a sk-abc\ndef b", "a «0»\n b"],
    ["a line editor's space and CR", "a sk-abc \rdef b", "a «0» \r b"],
    ["a pager's space and backspace", "a sk-abc \bdef b", "a «0» \b b"],
    ["the same before a move", "a sk-abc \b\x1b[2;1Hdef b", "a «0» \b\x1b[2;1H b"],
    ["an editor's repeated letter", "a sk-abcc\x1b[2;1Hdef b", "a «0»\x1b[2;1H b"],
    ["a letter that repeats by chance", "a sk-abcc2345678\r\nz b", "a «0»\r\n b"],
    ["a move to the next row", "\x1b[2;3Hsk-abc\x1b[3;1Hdef b", "\x1b[2;3H«0»\x1b[3;1H b"],
    ["inside the prefix", "123456 s\r\nk-abcdef", "123456 «0»\r\n"],
    ["three rows", "a sk-abc\r\n12345678\r\nz b", "a «0»\r\n\r\n b"],
    ["after wide characters", "雪🦉sk-a\r\nbcdef", "雪🦉«0»\r\n"],
    ["after a combining mark and a tab", "\txe\u0301 sk-abc\r\ndef", "\txe\u0301 «0»\r\n"],
    ["between a name and its value", "1234 pw=\r\nabc", "1234 pw=\r\n«3»"],
    ["a word start that joining would lose", "12345678\r\nsk-abcdef", "12345678\r\n«0»"],
    ["a short row", "sk-abc\r\ndef", "sk-abc\r\ndef"],
    ["a real space at the margin", "a sk-abc def", "a sk-abc def"],
  ])("%s", (_name, input, output) => expect(both(input, narrow)).toBe(output));
});

test.each([
  ["\x1b[?2004h\x1b[1;1000H 1234", "\x1b[?2004h\x1b[1;1000H «0»"],
  ["\x1b[123456 ok", "\x1b[«0» ok"],
  ["\x1b[1234", "\x1b[«0»"],
  ["\x1b[0m.b@x", "\x1b[0m«1»"],
])("a sequence gives way only to a match that is more than its parameters: %j", (input, output) => {
  const numbers = profileOf(["\\d{4,}", "\\w[\\w.]*@x"]);
  expect(streamed(numbers, input, [1])).toEqual(unary(numbers, input));
  expect(scrub(numbers, input)).toBe(output);
});
